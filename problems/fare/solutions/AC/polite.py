zones = int(input("How many zones? "))
while not 1 <= zones <= 5:
    print("We only have five.")
    zones = int(input("How many zones? "))
print("Thank you. And your age?")
age = int(input())
while age < 0:
    age = int(input("Once more, please: "))
print(0 if age >= 65 else zones * (75 if age < 16 else 150))
