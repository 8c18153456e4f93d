#include <stdio.h>

static int count_below(int limit, const int *marks, size_t n) {
    int count = 0;
    for (size_t i = 0; i < n; i++) count += marks[i] < limit;
    return count;
}

double mean(int n, int marks[]) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += marks[i];
    return sum / n;
}

void addBonus(int *marks, int n, int bonus) {
    for (int i = 0; i < n; i++) marks[i] = marks[i] + bonus > 100 ? 100 : marks[i] + bonus;
}

int main(void) {
    int marks[3];
    scanf("%d %d %d", &marks[0], &marks[1], &marks[2]);
    printf("%d\n", count_below(50, marks, 3));
}
