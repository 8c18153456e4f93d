#include <cstdio>
#include <list>
#include <vector>
using namespace std;

struct Edge
{
    int to, w;
};

int main()
{
    int t;
    scanf("%d", &t);
    while (t--)
    {
        int n, m, type, x, y, z;
        scanf("%d %d", &n, &m);
        vector<list<Edge>> adj(n + 1);
        for (int i = 0; i < n - 1; i++)
        {
            scanf("%d %d %d", &x, &y, &z);
            adj[x].push_back({y, z});
            adj[y].push_back({x, z});
        }
        for (int i = 0; i < m; i++)
        {
            scanf("%d", &type);
            if (type == 0)
            {
                scanf("%d", &x);
                int total = 0;
                for (Edge &e : adj[x])
                    total += e.w;
                printf("%s\n", total % 2 ? "Girls win!" : "Boys win!");
            }
            else
            {
                scanf("%d %d %d", &x, &y, &z);
                for (Edge &e : adj[x])
                    if (e.to == y)
                        e.w = z;
                for (Edge &e : adj[y])
                    if (e.to == x)
                        e.w = z;
            }
        }
    }
    return 0;
}
