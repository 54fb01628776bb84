def f():
    docs = [(i, float(i * 7919 % 1009)) for i in range(1000)]
    total = 0
    for topic in range(100):
        best = max(docs, key=lambda doc: doc[1])
        place = next(i for i, doc in enumerate(docs) if doc[0] == 999 - topic)
        kept = [doc for doc in docs if not doc[1] < topic]
        total += best[0] + place + len(kept)
    return total
