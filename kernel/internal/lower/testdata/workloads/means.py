def mean(scores):
    total = 0.0
    for score in scores:
        total += score
    return total / len(scores)

def f():
    total, seed = 0, 1
    for _ in range(100):
        systems = [[] for _ in range(50)]
        for scores in systems:
            for _ in range(20):
                seed = seed * 48271 % 2147483647
                scores.append(float(seed % 1000))
        systems.sort(key=mean)
        total += int(systems[0][0])
    return total
