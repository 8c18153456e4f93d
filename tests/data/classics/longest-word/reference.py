words = [input() for _ in range(int(input()))]
print(max(words, key=len))
