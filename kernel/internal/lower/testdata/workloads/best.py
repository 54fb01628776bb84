from heapq import heappop, heappush

def f():
    total = 0
    for topic in range(50):
        best = []
        for i in range(1000):
            heappush(best, float((i * 7919 + topic) % 1009))
            if len(best) > 10:
                heappop(best)
        total += int(best[0])
    return total
