// Keeps the sum of the weights at each node, and the weights in a map keyed by the edge's ends.
#include <algorithm>
#include <cstdio>
#include <unordered_map>
#include <vector>

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m;
        if (std::scanf("%d %d", &n, &m) != 2) return 1;
        std::unordered_map<long long, int> weight;
        std::vector<int> sum(n + 1);
        auto set = [&](int a, int b, int c) {
            int &old = weight[std::min(a, b) * 1000003LL + std::max(a, b)];
            sum[a] += c - old;
            sum[b] += c - old;
            old = c;
        };
        for (int i = 1; i < n; i++) {
            int a, b, c;
            if (std::scanf("%d %d %d", &a, &b, &c) != 3) return 1;
            set(a, b, c);
        }
        while (m--) {
            int kind, x, y, z;
            if (std::scanf("%d %d", &kind, &x) != 2) return 1;
            if (kind == 0) {
                std::puts(sum[x] % 2 ? "Girls win!" : "Boys win!");
            } else {
                if (std::scanf("%d %d", &y, &z) != 2) return 1;
                set(x, y, z);
            }
        }
    }
}
