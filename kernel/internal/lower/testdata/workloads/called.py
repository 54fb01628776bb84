def number(name):
    return int(name.removeprefix("topic-"))

def f():
    total, seed = 0, 1
    for _ in range(40):
        names = []
        for _ in range(500):
            seed = seed * 48271 % 2147483647
            names.append(f"topic-{seed}")
        names.sort(key=number)
        total += number(names[10])
    return total
