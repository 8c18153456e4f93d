// Counts the children that need each node as a partner: at most one, and exactly one at the root.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

class Main {
    static final StreamTokenizer IN =
            new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        IN.nextToken();
        return (int) IN.nval;
    }

    public static void main(String[] args) throws IOException {
        for (int cases = next(); cases > 0; cases--) {
            int n = next(), k = next();
            int[] parent = new int[n + 1];
            for (int v = 2; v <= n; v++) parent[v] = next();
            int[] freeChildren = new int[n + 1];
            boolean clash = false;
            for (int v = n; v >= 2; v--) {
                if (freeChildren[v] == 0 && ++freeChildren[parent[v]] > 1) clash = true;
            }
            boolean bob = !clash && freeChildren[1] == 1 && k >= n / 2 - 1;
            System.out.println(bob ? "Bob" : "Alice");
        }
    }
}
