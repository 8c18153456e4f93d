// Never flushes, so its first weighing stays in the buffer while it waits for the reply.
#include <stdio.h>
#include <string.h>

int main(void) {
    int first = 1, count;
    if (scanf("%d %*d", &count) != 1) return 1;
    while (count > 1) {
        int third = (count + 2) / 3;
        printf("? %d %d %d\n", first, first + third, third);
        char heavier[8];
        if (scanf("%7s", heavier) != 1) return 1;
        if (strcmp(heavier, "equal") == 0) {
            first += 2 * third;
            count -= 2 * third;
        } else {
            if (strcmp(heavier, "right") == 0) first += third;
            count = third;
        }
    }
    printf("! %d\n", first);
    return 0;
}
