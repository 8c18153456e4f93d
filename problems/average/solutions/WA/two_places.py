# Rounds to two decimal places, which is too coarse.
n = int(input())
marks = [int(word) for word in input().split()]
print(round(sum(marks) / n, 2))
