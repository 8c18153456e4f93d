def count_below(limit, marks):
    return len([mark for mark in marks if mark <= limit])


def mean(marks):
    return sum(marks) / len(marks)


def add_bonus(marks, bonus):
    for i in range(len(marks)):
        marks[i] = min(marks[i] + bonus, 100)
