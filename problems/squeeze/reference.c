// Takes one whole run at a time. drivers/main.c calls this.
#include <stdio.h>

void squeeze(const char *word, char *result) {
    while (*word) {
        int length = 1;
        while (word[length] == word[0]) length++;
        *result++ = word[0];
        if (length > 1) result += sprintf(result, "%d", length);
        word += length;
    }
    *result = '\0';
}
