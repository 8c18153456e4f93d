zones = int(input("Zones: "))
if not 1 <= zones <= 5:
    zones = int(input("Zones: "))
age = int(input("Age: "))
if age < 0:
    age = int(input("Age: "))
print(0 if age >= 65 else zones * (75 if age < 16 else 150))
