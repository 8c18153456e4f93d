#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static int ask(const char *prompt, int least, int most) {
    int number;
    do {
        printf("%s: ", prompt);
        if (scanf("%d", &number) != 1) exit(1);
    } while (number < least || number > most);
    return number;
}

int main(void) {
    int fare = 150 * ask("Zones", 1, 5);
    int age = ask("Age", 0, INT_MAX);
    if (age < 16) fare /= 2;
    if (age >= 65) fare = 0;
    printf("%d\n", fare);
}
