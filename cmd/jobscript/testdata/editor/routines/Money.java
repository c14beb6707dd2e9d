package routines;

public class Money {
    public static String format(double amount) {
        return "$" + amount;
    }
}
