// Keeps the set of edges of weight 1, and flips both ends' parities when the set changes.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;
import java.util.HashSet;
import java.util.Set;

class Main {
    static final StreamTokenizer IN =
            new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        IN.nextToken();
        return (int) IN.nval;
    }

    static void readEdge(Set<Integer> ones, boolean[] odd) throws IOException {
        int a = next(), b = next(), weight = next();
        int key = Math.min(a, b) * 40001 + Math.max(a, b); // Below 2^31.
        if (weight == 1 ? ones.add(key) : ones.remove(key)) {
            odd[a] = !odd[a];
            odd[b] = !odd[b];
        }
    }

    public static void main(String[] args) throws IOException {
        StringBuilder output = new StringBuilder();
        for (int cases = next(); cases > 0; cases--) {
            int n = next(), m = next();
            Set<Integer> ones = new HashSet<>();
            boolean[] odd = new boolean[n + 1];
            for (int i = 1; i < n; i++) readEdge(ones, odd);
            while (m-- > 0) {
                if (next() == 1) readEdge(ones, odd);
                else output.append(odd[next()] ? "Girls win!\n" : "Boys win!\n");
            }
        }
        System.out.print(output);
    }
}
