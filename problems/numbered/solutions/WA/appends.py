import sys

if len(sys.argv) != 3:
    sys.exit("Usage: numbered.py FILE COPY")
try:
    lines = open(sys.argv[1]).read().splitlines()
except OSError:
    print("cannot open", sys.argv[1], file=sys.stderr)
    sys.exit(2)
count = 0
with open(sys.argv[2], "a") as copy:
    for line in lines:
        if line:
            count += 1
            line = f"{count}: {line}"
        print(line, file=copy)
print(count)
