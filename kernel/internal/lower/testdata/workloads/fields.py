def f():
    names = [f"doc-{i}" for i in range(1000)]
    total, seed = 0, 1
    for topic in range(60):
        docs = []
        for name in names:
            seed = seed * 48271 % 2147483647
            docs.append((name, float(seed)))
        docs.sort(key=lambda doc: doc[1], reverse=True)
        total += int(docs[10][1]) % 1000
    return total
