package deploy.report.format;

public record Palette(boolean enabled) {
    public static final Palette PLAIN = new Palette(false);

    public String red(String text) {
        return paint(31, text);
    }

    public String green(String text) {
        return paint(32, text);
    }

    public String yellow(String text) {
        return paint(33, text);
    }

    public String cyan(String text) {
        return paint(36, text);
    }

    public String bold(String text) {
        return paint(1, text);
    }

    public String dim(String text) {
        return paint(2, text);
    }

    private String paint(int code, String text) {
        return enabled ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
