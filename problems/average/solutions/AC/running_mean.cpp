// Updates the average after each mark, so its last digits may differ from the reference's.
#include <cstdio>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    double average = 0;
    for (int seen = 1; seen <= n; seen++) {
        int mark;
        if (std::scanf("%d", &mark) != 1) return 1;
        average += (mark - average) / seen;
    }
    std::printf("%.5f\n", average);
}
