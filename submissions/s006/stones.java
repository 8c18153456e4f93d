import java.io.*;
import java.util.*;

public class Main {
    static int[] head = new int[100005];
    static int[] next = new int[100005];
    static int[] memo = new int[100005];
    static StreamTokenizer st = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        st.nextToken();
        return (int) st.nval;
    }

    static int solve(int u) {
        if (memo[u] >= 0) return memo[u];
        if (head[u] == 0) return 0;
        int maxEven = -1;
        int minAll = Integer.MAX_VALUE;
        for (int v = head[u]; v != 0; v = next[v]) {
            int s = solve(v);
            if (s % 2 == 0) maxEven = Math.max(maxEven, s);
            minAll = Math.min(minAll, s);
        }
        memo[u] = 1 + (maxEven >= 0 ? maxEven : minAll);
        return memo[u];
    }

    public static void main(String[] args) throws IOException {
        int t = nextInt();
        while (t-- > 0) {
            int n = nextInt();
            int m = nextInt();
            Arrays.fill(head, 0, n + 1, 0);
            Arrays.fill(memo, 0, n + 1, -1);
            for (int i = 2; i <= n; i++) {
                int p = nextInt();
                next[i] = head[p];
                head[p] = i;
            }
            int best = 0;
            for (int i = 0; i < m; i++) {
                best = Math.max(best, solve(nextInt()));
            }
            System.out.println(best % 2 == 1 ? "MengMengDa!" : "So sad...");
        }
    }
}
