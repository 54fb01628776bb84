def bigrams(words):
    for i in range(1, len(words)):
        yield words[i - 1], words[i]

def f():
    line = "the measure of a run is the mean of the scores of its topics and of nothing else"
    words, total = line.split(), 0
    for _ in range(10000):
        for word in line.split():
            total += len(word)
        for first, second in bigrams(words):
            if first < second:
                total += 1
    return total
