# Counts spaces.
print(len(input().split(" ")))
