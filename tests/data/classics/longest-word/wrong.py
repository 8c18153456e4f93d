# Takes the last of the longest.
words = [input() for _ in range(int(input()))]
print(max(reversed(words), key=len))
