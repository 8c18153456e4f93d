import java.util.ArrayList;

public class Waitlist<T> {
    private final ArrayList<T> tickets = new ArrayList<>();

    public void join(T ticket) {
        tickets.add(ticket);
    }

    public T serve() {
        return tickets.remove(0);
    }

    public T at(int place) {
        return tickets.get(place);
    }

    public int size() {
        return tickets.size();
    }
}
