def largest(numbers):
    best = numbers[-1]
    for number in numbers:
        if number <= best:
            continue
        best = number
    return best


print(largest([3, 1, 2]))
