from heapq import heappop, heappush

def f():
    names = [f"doc-{i}" for i in range(1000)]
    total, seed = 0, 1
    for _ in range(50):
        kept = []
        for name in names:
            seed = seed * 48271 % 2147483647
            heappush(kept, (float(seed % 5000), name))
            if len(kept) > 100:
                heappop(kept)
        while kept:
            total += len(kept) * len(heappop(kept)[1])
    return total
