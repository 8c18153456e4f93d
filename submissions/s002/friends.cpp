#include <cstdio>
#include <set>
using namespace std;

set<int> s[40005];  // neighbours over edges of weight 1

int main() {
    int T;
    scanf("%d", &T);
    while (T--) {
        int n, m, op, x, y, z;
        scanf("%d%d", &n, &m);
        for (int i = 1; i <= n; i++) s[i].clear();
        for (int i = 1; i < n; i++) {
            scanf("%d%d%d", &x, &y, &z);
            if (z) s[x].insert(y), s[y].insert(x);
        }
        while (m--) {
            scanf("%d%d", &op, &x);
            if (op == 0) {
                puts(s[x].size() & 1 ? "Girls win!" : "Boys win!");
                continue;
            }
            scanf("%d%d", &y, &z);
            if (z) s[x].insert(y), s[y].insert(x);
            else s[x].erase(y), s[y].erase(x);
        }
    }
}
