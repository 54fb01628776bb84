class Exact:
    def score(self, a, b):
        return 1.0 if a == b else 0.0

class Prefix:
    def __init__(self, length):
        self.length = length

    def score(self, a, b):
        return 0.5 if len(a) >= self.length and b.startswith(a[:self.length]) else 0.0

def clean(token):
    return "".join([c.lower() for c in token if c.isalpha()])

def f():
    tokens = "The measure, the measures; Measured (twice) by THE same meter.".split()
    measures = [Exact(), Prefix(2), Prefix(4)]
    total = 0.0
    for _ in range(2000):
        cleaned = [clean(token) for token in tokens]
        for m in measures:
            for a in cleaned:
                for b in cleaned:
                    total += m.score(a, b)
    return int(total)
