def f():
    scores = {}
    for i in range(500):
        scores[f"topic-{i * 7919 % 1009}"] = float(i * 31 % 211)
    total = 0.0
    for _ in range(200):
        for i, topic in enumerate(sorted(scores)):
            total += i * scores[topic]
    return int(total)
