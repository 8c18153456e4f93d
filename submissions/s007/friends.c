#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct edge { int a, b, w; } e[40010];
int sum[40010];

int cmp(const void *p, const void *q) {
	const struct edge *x = p, *y = q;
	return x->a != y->a ? x->a - y->a : x->b - y->b;
}

struct edge read_edge(void) {
	struct edge r;
	int a, b;
	scanf("%d%d%d", &a, &b, &r.w);
	r.a = a < b ? a : b;
	r.b = a < b ? b : a;
	return r;
}

int main() {
	int t, n, m, i, op, x;
	scanf("%d", &t);
	while (t--) {
		scanf("%d%d", &n, &m);
		memset(sum, 0, sizeof sum);
		for (i = 0; i < n - 1; i++) {
			e[i] = read_edge();
			sum[e[i].a] += e[i].w;
			sum[e[i].b] += e[i].w;
		}
		qsort(e, n - 1, sizeof e[0], cmp);
		while (m--) {
			scanf("%d", &op);
			if (op == 0) {
				scanf("%d", &x);
				if (sum[x] % 2) printf("Girls win!\n");
				else printf("Boys win!\n");
			} else {
				struct edge now = read_edge();
				struct edge *old = bsearch(&now, e, n - 1, sizeof e[0], cmp);
				sum[now.a] += now.w - old->w;
				sum[now.b] += now.w - old->w;
				old->w = now.w;
			}
		}
	}
	return 0;
}
