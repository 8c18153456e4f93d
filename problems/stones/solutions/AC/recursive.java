// One recursive search from the root, on the main thread, gives every node its step.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StreamTokenizer;

class Main {
    static int[] firstChild, nextSibling, step;
    static final StreamTokenizer IN =
            new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        IN.nextToken();
        return (int) IN.nval;
    }

    static int search(int v) {
        int win = 0, loss = 0;
        for (int child = firstChild[v]; child != 0; child = nextSibling[child]) {
            int s = search(child) + 1;
            if (s % 2 == 1) win = Math.max(win, s);
            else if (loss == 0 || s < loss) loss = s;
        }
        return step[v] = win > 0 ? win : loss;
    }

    public static void main(String[] args) throws IOException {
        StringBuilder output = new StringBuilder();
        for (int cases = next(); cases > 0; cases--) {
            int n = next(), m = next();
            firstChild = new int[n + 1];
            nextSibling = new int[n + 1];
            step = new int[n + 1];
            for (int v = 2; v <= n; v++) {
                int p = next();
                nextSibling[v] = firstChild[p];
                firstChild[p] = v;
            }
            search(1);
            int longest = 0;
            while (m-- > 0) longest = Math.max(longest, step[next()]);
            output.append(longest % 2 == 1 ? "MengMengDa!\n" : "So sad...\n");
        }
        System.out.print(output);
    }
}
