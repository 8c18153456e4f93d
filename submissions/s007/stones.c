#include <stdio.h>

int first[100010], bro[100010], win[100010], len[100010];

void dfs(int u) {
	int v, lo = 1000000;
	for (v = first[u]; v; v = bro[v]) {
		dfs(v);
		if (!win[v]) {
			if (!win[u] || len[v] + 1 > len[u]) len[u] = len[v] + 1;
			win[u] = 1;
		}
		if (len[v] < lo) lo = len[v];
	}
	if (first[u] && !win[u]) len[u] = lo + 1;
}

int main() {
	int t, n, m, i, x, ans;
	scanf("%d", &t);
	while (t--) {
		scanf("%d%d", &n, &m);
		for (i = 1; i <= n; i++) first[i] = 0;
		for (i = 2; i <= n; i++) {
			scanf("%d", &x);
			bro[i] = first[x];
			first[x] = i;
		}
		dfs(1);
		ans = 0;
		for (i = 0; i < m; i++) {
			scanf("%d", &x);
			if (len[x] > ans) ans = len[x];
		}
		if (ans % 2) printf("MengMengDa!\n");
		else printf("So sad...\n");
	}
	return 0;
}
