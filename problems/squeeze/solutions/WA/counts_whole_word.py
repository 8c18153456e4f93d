# Counts each letter over the whole word, not run by run.
def squeeze(word):
    result = ""
    for letter in word:
        if letter not in result:
            count = word.count(letter)
            result += letter if count == 1 else letter + str(count)
    return result
