from dataclasses import dataclass

@dataclass
class Span:
    start: int
    end: int
    label: str

    def overlaps(self, other):
        return self.start < other.end and other.start < self.end

@dataclass
class Counts:
    right: int = 0
    found: int = 0
    wanted: int = 0

    def f(self):
        return 2 * self.right / (self.found + self.wanted)

def spans(seed):
    labels = ["PER", "LOC", "ORG"]
    result = []
    for i in range(20):
        start = i * 10 + (seed + i) * 7 % 5
        result.append(Span(start, start + 1 + seed * i % 3, labels[(seed // 2 + i * i) % 3]))
    return result

def f():
    counts = {"PER": Counts(), "LOC": Counts(), "ORG": Counts()}
    for document in range(2000):
        gold, found = spans(document), spans(document + document % 3)
        for span in gold:
            counts[span.label].wanted += 1
        for span in found:
            c = counts[span.label]
            c.found += 1
            for wanted in gold:
                if wanted.overlaps(span) and wanted.label == span.label:
                    c.right += 1
                    break
    return int(1e6 * (counts["PER"].f() + counts["LOC"].f() + counts["ORG"].f()))
