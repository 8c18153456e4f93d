// Prints a course once all that must come before it are printed, one on each line.
#include <cstdio>
#include <vector>

static std::vector<std::vector<int>> needs;
static std::vector<bool> taken;

static void take(int course) {
    if (taken[course]) return;
    taken[course] = true;
    for (int earlier : needs[course]) take(earlier);
    std::printf("%d\n", course);
}

int main() {
    int n, m;
    if (std::scanf("%d %d", &n, &m) != 2) return 1;
    needs.resize(n + 1);
    taken.resize(n + 1);
    while (m--) {
        int earlier, later;
        if (std::scanf("%d %d", &earlier, &later) != 2) return 1;
        needs[later].push_back(earlier);
    }
    for (int course = 1; course <= n; course++) take(course);
}
