// Updates take one look-up, but each query sums the root's edges: slow when a busy node is asked often.
#include <cstdio>
#include <map>
#include <vector>

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m, kind, x, y, z;
        if (std::scanf("%d %d", &n, &m) != 2) return 1;
        std::vector<std::map<int, int>> weight(n + 1);
        for (int i = 1; i < n; i++) {
            if (std::scanf("%d %d %d", &x, &y, &z) != 3) return 1;
            weight[x][y] = weight[y][x] = z;
        }
        while (m--) {
            if (std::scanf("%d %d", &kind, &x) != 2) return 1;
            if (kind == 0) {
                int sum = 0;
                for (const auto &edge : weight[x]) sum += edge.second;
                std::puts(sum % 2 ? "Girls win!" : "Boys win!");
            } else {
                if (std::scanf("%d %d", &y, &z) != 2) return 1;
                weight[x][y] = weight[y][x] = z;
            }
        }
    }
}
