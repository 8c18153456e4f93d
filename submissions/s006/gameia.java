import java.io.*;

public class Main {
    static StreamTokenizer st = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        st.nextToken();
        return (int) st.nval;
    }

    public static void main(String[] args) throws IOException {
        int t = nextInt();
        while (t-- > 0) {
            int n = nextInt();
            int k = nextInt();
            int[] p = new int[n + 1];
            for (int i = 2; i <= n; i++) p[i] = nextInt();
            boolean[] used = new boolean[n + 1];
            int left = n;
            for (int i = n; i > 1; i--) {
                if (used[i] || used[p[i]]) continue;
                used[p[i]] = true;
                left -= 2;
            }
            System.out.println(left == 0 && k >= n / 2 - 1 ? "Bob" : "Alice");
        }
    }
}
