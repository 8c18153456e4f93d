def largest(numbers):
    best = 0
    for number in numbers:
        if number <= best:
            continue
        best = number
    return best
