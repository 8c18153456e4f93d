// Goes from node n down to node 1, assuming that a parent's number is smaller than its child's.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m;
        if (std::scanf("%d %d", &n, &m) != 2) return 1;
        std::vector<int> parent(n + 1), win(n + 1), loss(n + 1);
        for (int v = 2; v <= n; v++)
            if (std::scanf("%d", &parent[v]) != 1) return 1;
        auto step = [&](int v) { return win[v] ? win[v] : loss[v]; };
        for (int v = n; v >= 2; v--) {
            int p = parent[v], s = step(v) + 1;
            if (s % 2) win[p] = std::max(win[p], s);
            else loss[p] = loss[p] ? std::min(loss[p], s) : s;
        }
        int longest = 0;
        while (m--) {
            int v;
            if (std::scanf("%d", &v) != 1) return 1;
            longest = std::max(longest, step(v));
        }
        std::puts(longest % 2 ? "MengMengDa!" : "So sad...");
    }
}
