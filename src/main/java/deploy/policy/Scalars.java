package deploy.policy;

/** Parses policy values. Each method throws IllegalArgumentException, saying what was expected. */
public final class Scalars {
    private Scalars() {}

    /** Accepts what Go's strconv.ParseBool does. */
    public static boolean bool(String text) {
        return switch (text) {
            case "1", "t", "T", "true", "True", "TRUE" -> true;
            case "0", "f", "F", "false", "False", "FALSE" -> false;
            default -> throw new IllegalArgumentException("expected true or false");
        };
    }

    public static int integer(String text) {
        if (!text.matches("[+-]?\\d{1,9}")) {
            throw new IllegalArgumentException("expected a whole number");
        }
        return Integer.parseInt(text);
    }
}
