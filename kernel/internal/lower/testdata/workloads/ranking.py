def f():
    total = 0
    for topic in range(100):
        scores = {}
        for i in range(500):
            scores[f"doc-{i}"] = float((i * 7919 + topic) % 211)
        names = sorted(scores, key=lambda name: (-scores[name], name))
        total += names.index("doc-7")
    return total
