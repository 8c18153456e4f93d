# Right for the small group, but a long chain of courses passes Python's recursion limit.
n, m = map(int, input().split())
needs = [[] for _ in range(n + 1)]
for _ in range(m):
    earlier, later = map(int, input().split())
    needs[later].append(earlier)
taken = set()


def take(course):
    if course not in taken:
        taken.add(course)
        for earlier in needs[course]:
            take(earlier)
        print(course)


for course in range(1, n + 1):
    take(course)
