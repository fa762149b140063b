package deploy.cli;

import deploy.policy.Scalars;
import deploy.report.Event;
import deploy.util.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;

/**
 * Parses flag values as Helm does, or throws IllegalArgumentException with what was expected. Picocli's converters
 * differ: they refuse "1" and "F" as booleans and "1m30s" as a duration, and accept "NaN" as a number.
 */
final class Converters {
    private Converters() {}

    /** The converter for a flag that declares none. */
    static ITypeConverter<?> of(Class<?> type) {
        if (type == String.class) {
            return text -> text;
        }
        if (type == boolean.class) {
            return Scalars::bool;
        }
        if (type == int.class) {
            return Scalars::integer;
        }
        if (type == double.class) {
            return Converters::number;
        }
        if (type == Duration.class) {
            return GoDuration::parse;
        }
        if (type.isEnum()) {
            return text -> constant((Enum<?>[]) type.getEnumConstants(), text);
        }
        throw new IllegalStateException("a flag of type " + type.getName() + " needs a converter");
    }

    /** Parses the boolean form of a flag, such as --wait, that also takes keywords. */
    static boolean bool(String text, String expected) {
        try {
            return Scalars.bool(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected " + expected, e);
        }
    }

    private static double number(String text) {
        if (!text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?")) {
            throw new IllegalArgumentException("expected a number");
        }
        return Double.parseDouble(text);
    }

    private static Enum<?> constant(Enum<?>[] constants, String text) {
        List<String> words = Stream.of(constants).map(Event::word).toList();
        if (!words.contains(text)) {
            throw new IllegalArgumentException("expected one of " + String.join(", ", words));
        }
        return constants[words.indexOf(text)];
    }
}
