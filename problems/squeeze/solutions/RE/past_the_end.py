# Looks at the next letter without checking that there is one.
def squeeze(word):
    result = ""
    length = 1
    for i in range(len(word)):
        if word[i + 1] == word[i]:
            length += 1
        else:
            result += word[i] if length == 1 else word[i] + str(length)
            length = 1
    return result
