def f():
    names = [f"doc-{i}" for i in range(1000)]
    total, seed = 0, 1
    for topic in range(60):
        docs = []
        for name in names:
            seed = seed * 48271 % 2147483647
            docs.append((name, float(seed % 300)))
        docs.sort(key=lambda doc: (-doc[1], doc[0]))
        total += names.index(docs[10][0])
    return total
