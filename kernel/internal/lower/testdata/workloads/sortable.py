def f():
    total, seed = 0, 1
    for _ in range(60):
        docs = []
        for i in range(1000):
            seed = seed * 48271 % 2147483647
            docs.append((i, float(seed)))
        docs.sort(key=lambda doc: doc[1], reverse=True)
        total += docs[10][0]
    return total
