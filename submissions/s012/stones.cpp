#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

vector<int> e[100001];
int d[100001];

void go(int x) {
  // win as fast as possible, lose as slowly as possible
  int fast = 1 << 30, slow = -1;
  for (int y : e[x]) {
    go(y);
    if (d[y] % 2 == 0) fast = min(fast, d[y]);
    else slow = max(slow, d[y]);
  }
  d[x] = (fast < 1 << 30 ? fast : slow) + 1;
}

int main() {
  int t, n, m, x;
  scanf("%d", &t);
  while (t--) {
    scanf("%d%d", &n, &m);
    for (int i = 1; i <= n; ++i) e[i].clear();
    for (int i = 2; i <= n; ++i) scanf("%d", &x), e[x].push_back(i);
    go(1);
    int r = 0;
    while (m--) scanf("%d", &x), r = max(r, d[x]);
    puts(r % 2 ? "MengMengDa!" : "So sad...");
  }
}
