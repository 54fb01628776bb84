def mean(xs):
    return sum(xs) / len(xs)

def bootstrap(scores, statistic):
    seed = 1
    def draw(n):
        nonlocal seed
        seed = seed * 48271 % 2147483647
        return seed % n
    return sorted(statistic([scores[draw(len(scores))] for _ in scores]) for _ in range(2000))

def f():
    replicates = bootstrap([i * i % 64 / 64 for i in range(250)], mean)
    return int(1e6 * (replicates[1949] - replicates[50]))
