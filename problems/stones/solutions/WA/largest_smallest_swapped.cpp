// Mixes up largest and smallest: the winner hurries and the loser stalls.
#include <algorithm>
#include <cstdio>
#include <vector>

const int MAX_N = 100000;
std::vector<int> children[MAX_N + 1];
int step[MAX_N + 1];

int search(int v) {
    int win = 0, loss = 0;
    for (int child : children[v]) {
        int s = search(child) + 1;
        if (s % 2) win = win ? std::min(win, s) : s;
        else loss = std::max(loss, s);
    }
    return step[v] = win ? win : loss;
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
        search(1);
        int longest = 0;
        while (m--) {
            int v;
            if (std::scanf("%d", &v) != 1) return 1;
            longest = std::max(longest, step[v]);
        }
        std::puts(longest % 2 ? "MengMengDa!" : "So sad...");
    }
}
