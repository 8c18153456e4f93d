import java.io.*;
import java.util.*;

class Main {
  static InputStream in = new BufferedInputStream(System.in);

  static int ni() throws IOException {
    int c = in.read(), r = 0;
    while (c != -1 && c < '0') c = in.read();
    for (; c >= '0'; c = in.read()) r = r * 10 + c - '0';
    return r;
  }

  static Map<Integer, Integer> w = new HashMap<>();
  static int[] sum;

  static void put(int x, int y, int z) {
    Integer old = w.put(Math.max(x, y) * 50021 + Math.min(x, y), z);
    int d = old == null ? z : z - old;
    sum[x] += d;
    sum[y] += d;
  }

  public static void main(String[] args) throws IOException {
    PrintWriter out = new PrintWriter(System.out);
    for (int t = ni(); t > 0; t--) {
      int n = ni(), m = ni();
      w.clear();
      sum = new int[n + 1];
      for (int i = 1; i < n; i++) put(ni(), ni(), ni());
      for (int i = 0; i < m; i++) {
        if (ni() == 1) put(ni(), ni(), ni());
        else out.println(sum[ni()] % 2 == 1 ? "Girls win!" : "Boys win!");
      }
    }
    out.close();
  }
}
