// Calls the student's method on each word, and prints the results.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (int calls = Integer.parseInt(input.readLine()); calls > 0; calls--) {
            System.out.println(Solution.squeeze(input.readLine()));
        }
    }
}
