def sentence(seed):
    return ["w" + str((seed + i * i) % 17) for i in range(25)]

def ngrams(words, n):
    counts = {}
    for i in range(len(words) - n + 1):
        gram = " ".join(words[i:i + n])
        counts[gram] = counts.get(gram, 0) + 1
    return counts

def f():
    matches = 0
    for s in range(2000):
        output, reference = sentence(s), sentence(s + s % 4)
        for n in range(1, 5):
            wanted = ngrams(reference, n)
            for gram, count in ngrams(output, n).items():
                matches += min(count, wanted.get(gram, 0))
    return matches
