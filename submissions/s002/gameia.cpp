#include <cstdio>
using namespace std;

int fa[505], sz[505];

int main() {
    int T;
    scanf("%d", &T);
    while (T--) {
        int n, k;
        scanf("%d%d", &n, &k);
        for (int i = 2; i <= n; i++) scanf("%d", fa + i);
        for (int i = 1; i <= n; i++) sz[i] = 1;
        bool ok = n % 2 == 0 && k >= n / 2 - 1;
        for (int i = n; i >= 1; i--) {
            if (sz[i] > 2) ok = false;
            if (sz[i] == 1 && i > 1) sz[fa[i]]++;
        }
        puts(ok ? "Bob" : "Alice");
    }
}
