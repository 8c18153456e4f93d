def count_below(limit, marks):
    return len([mark for mark in marks if mark < limit])


def mean(marks):
    return sum(marks) / len(marks)


def add_bonus(marks, bonus):
    marks = [min(mark + bonus, 100) for mark in marks]
