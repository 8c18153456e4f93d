def count_below(limit: int, marks: list[int]) -> int:
    return sum(mark < limit for mark in marks)


def mean(marks: list[int]) -> float:
    return sum(marks) / len(marks)


def add_bonus(marks: list[int], bonus: int) -> None:
    marks[:] = [min(mark + bonus, 100) for mark in marks]
