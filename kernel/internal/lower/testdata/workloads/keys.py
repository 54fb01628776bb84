def f():
    scores = {}
    for i in range(500):
        scores[f"topic-{i * 7919 % 1009}"] = float(i * 31 % 211)
    total = 0
    for i in range(200):
        topics = sorted(scores)
        values = list(scores.values())
        copied = dict(scores)
        total += len(topics[i]) + int(max(values)) + len(copied)
    return total
