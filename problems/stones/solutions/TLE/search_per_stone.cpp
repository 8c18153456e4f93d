// Searches the whole subtree again for every stone: quadratic.
#include <algorithm>
#include <cstdio>
#include <vector>

const int MAX_N = 100000;
std::vector<int> children[MAX_N + 1];

int search(int v) {
    int win = 0, loss = 0;
    for (int child : children[v]) {
        int s = search(child) + 1;
        if (s % 2) win = std::max(win, s);
        else loss = loss ? std::min(loss, s) : s;
    }
    return win ? win : loss;
}

int main() {
    int cases;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m;
        if (std::scanf("%d %d", &n, &m) != 2) return 1;
        for (int v = 1; v <= n; v++) children[v].clear();
        for (int v = 2; v <= n; v++) {
            int p;
            if (std::scanf("%d", &p) != 1) return 1;
            children[p].push_back(v);
        }
        int longest = 0;
        while (m--) {
            int v;
            if (std::scanf("%d", &v) != 1) return 1;
            longest = std::max(longest, search(v));
        }
        std::puts(longest % 2 ? "MengMengDa!" : "So sad...");
    }
}
