// Writes a run's length as a single digit, which fails from ten on.
void squeeze(const char *word, char *result) {
    while (*word) {
        int length = 1;
        while (word[length] == word[0]) length++;
        *result++ = word[0];
        if (length > 1) *result++ = '0' + length;
        word += length;
    }
    *result = '\0';
}
