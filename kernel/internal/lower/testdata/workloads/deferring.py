def gain(grade):
    global calls
    try:
        return grade * grade
    finally:
        calls += 1

def f():
    global calls
    calls = 0
    total = 0
    for i in range(200000):
        total += gain(i % 4)
    return total + calls
