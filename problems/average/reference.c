// Adds the marks as they are read, then divides once.
#include <stdio.h>

int main(void) {
    int n, total = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        int mark;
        scanf("%d", &mark);
        total += mark;
    }
    printf("%.6f\n", (double)total / n);
    return 0;
}
