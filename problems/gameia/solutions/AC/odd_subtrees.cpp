// A tree has a perfect matching iff exactly half its nodes have subtrees of odd size.
#include <cstdio>
#include <vector>

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, k;
        if (std::scanf("%d %d", &n, &k) != 2) return 1;
        std::vector<int> parent(n + 1), size(n + 1, 1);
        for (int v = 2; v <= n; v++)
            if (std::scanf("%d", &parent[v]) != 1) return 1;
        int odd = 0;
        for (int v = n; v >= 1; v--) {
            odd += size[v] % 2;
            size[parent[v]] += size[v];
        }
        std::puts(2 * odd == n && k >= n / 2 - 1 ? "Bob" : "Alice");
    }
}
