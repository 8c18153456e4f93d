grams = int(input("Weight: "))
if grams <= 100:
    price = 2
elif grams <= 500:
    price = 4
else:
    price = 7
print("Postage:", price)
