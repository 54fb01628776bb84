def scaled_by(weight):
    return lambda gain: weight * gain

def f():
    total = 0.0
    for i in range(100000):
        total += scaled_by(float(i % 7))(2)
        above = lambda grade: grade > i % 3
        if above(1):
            total += 1
    return int(total)
