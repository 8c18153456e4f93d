# Prints more digits than the reference does, which the tolerance allows.
n = int(input())
marks = [int(word) for word in input().split()]
print(sum(marks) / n)
