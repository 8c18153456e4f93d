// Divides two integers, so the fraction is gone before it reaches the double.
#include <stdio.h>

int main(void) {
    int n, total = 0;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++) {
        int mark;
        if (scanf("%d", &mark) != 1) return 1;
        total += mark;
    }
    double average = total / n;
    printf("%f\n", average);
    return 0;
}
