def f_score(counts):
    hits, found, wanted = counts
    if hits == 0:
        return 0.0
    return 2 * hits / (found + wanted)

def f():
    total, seed = 0, 1
    for _ in range(40):
        labels = []
        for _ in range(1000):
            seed = seed * 48271 % 2147483647
            labels.append((seed % 50, 50 + seed % 31, 50 + seed % 17))
        labels.sort(key=f_score, reverse=True)
        total += labels[100][1]
    return total
