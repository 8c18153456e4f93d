// Counts letters, and writes a run when its last letter is reached.
class Solution {
    static String squeeze(String word) {
        StringBuilder result = new StringBuilder();
        int length = 0;
        for (int i = 0; i < word.length(); i++) {
            length++;
            if (i + 1 < word.length() && word.charAt(i + 1) == word.charAt(i)) continue;
            result.append(word.charAt(i));
            if (length > 1) result.append(length);
            length = 0;
        }
        return result.toString();
    }
}
