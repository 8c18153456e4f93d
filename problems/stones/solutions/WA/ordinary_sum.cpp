// Takes the XOR of Grundy values, as if a turn moved only one stone.
#include <cstdio>
#include <vector>

const int MAX_N = 100000;
std::vector<int> children[MAX_N + 1];
int grundy[MAX_N + 1];

int search(int v) {
    unsigned seen = 0;  // Grundy value g needs 2^g nodes, so 32 bits are enough.
    for (int child : children[v]) seen |= 1u << search(child);
    int g = 0;
    while (seen >> g & 1) g++;
    return grundy[v] = g;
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
        int sum = 0;
        while (m--) {
            int v;
            if (std::scanf("%d", &v) != 1) return 1;
            sum ^= grundy[v];
        }
        std::puts(sum != 0 ? "MengMengDa!" : "So sad...");
    }
}
