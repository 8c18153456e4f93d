import java.io.*;

public class Main {
    static StreamTokenizer st = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        st.nextToken();
        return (int) st.nval;
    }

    public static void main(String[] args) throws IOException {
        PrintWriter out = new PrintWriter(System.out);
        int t = nextInt();
        while (t-- > 0) {
            int n = nextInt();
            int m = nextInt();
            int[] count = new int[n + 1];
            for (int i = 1; i < n; i++) {
                int a = nextInt(), b = nextInt(), c = nextInt();
                count[a] += c;
                count[b] += c;
            }
            for (int i = 0; i < m; i++) {
                if (nextInt() == 0) {
                    out.println(count[nextInt()] % 2 != 0 ? "Girls win!" : "Boys win!");
                } else {
                    int x = nextInt(), y = nextInt();
                    int delta = nextInt() == 1 ? 1 : -1;
                    count[x] += delta;
                    count[y] += delta;
                }
            }
        }
        out.flush();
    }
}
