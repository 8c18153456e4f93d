import java.util.List;

public class Marks {
    public static long countBelow(int limit, List<Integer> marks) {
        return marks.stream().filter(mark -> mark < limit).count();
    }

    private double mean(int... marks) {
        int sum = 0;
        for (int mark : marks) sum += mark;
        return (double) sum / marks.length;
    }

    static void addBonus(int[] marks, int bonus) {
        for (int i = 0; i < marks.length; i++) marks[i] = Math.min(marks[i] + bonus, 100);
    }
}
