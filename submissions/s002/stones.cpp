#include <bits/stdc++.h>
using namespace std;

const int N = 1e5 + 5;
vector<int> g[N];
int sg[N], st[N];

void dfs(int u) {
    sg[u] = st[u] = 0;
    if (g[u].empty()) return;
    int mx = -1, mn = INT_MAX;
    for (int v : g[u]) {
        dfs(v);
        if (!sg[v]) mx = max(mx, st[v]);
        mn = min(mn, st[v]);
    }
    sg[u] = mx >= 0;
    st[u] = (sg[u] ? mx : mn) + 1;
}

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int T;
    cin >> T;
    while (T--) {
        int n, m, x;
        cin >> n >> m;
        for (int i = 1; i <= n; i++) g[i].clear();
        for (int i = 2; i <= n; i++) {
            cin >> x;
            g[x].push_back(i);
        }
        dfs(1);
        int ans = 0;
        while (m--) {
            cin >> x;
            ans = max(ans, st[x]);
        }
        cout << (ans & 1 ? "MengMengDa!" : "So sad...") << '\n';
    }
}
