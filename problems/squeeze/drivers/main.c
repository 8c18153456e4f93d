// Calls the student's function on each word, and prints the results.
#include <stdio.h>
#include <string.h>

#define MAX_LENGTH 200

void squeeze(const char *word, char *result);

int main(void) {
    int calls;
    scanf("%d", &calls);
    while (calls--) {
        char word[MAX_LENGTH + 1], result[MAX_LENGTH + 1];
        scanf("%200s", word);
        // A result that lacks its '\0' then ends in question marks, the same on every run.
        memset(result, '?', sizeof result);
        squeeze(word, result);
        printf("%.*s\n", (int)sizeof result, result);
    }
    return 0;
}
