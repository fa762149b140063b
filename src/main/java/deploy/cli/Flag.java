package deploy.cli;

import deploy.helm.HelmArgument.Use;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;

/** A picocli option, with its {@link Variable} and {@link PassedToHelm} annotations. */
record Flag(OptionSpec option) {
    /** The first long name, which both Helms know. */
    String name() {
        return Stream.of(option.names())
                .filter(name -> name.startsWith("--"))
                .findFirst()
                .orElseThrow();
    }

    boolean isBoolean() {
        return option.type() == boolean.class;
    }

    boolean isList() {
        return option.type() == List.class;
    }

    /** The value that the flag has when it is given without one. Empty if a value is required. */
    Optional<String> bareValue() {
        return option.arity().min() > 0 ? Optional.empty() : Optional.of(isBoolean() ? "true" : option.fallbackValue());
    }

    Optional<String> variable() {
        return annotation(Variable.class).map(Variable::value);
    }

    boolean isOurOwn() {
        return variable().filter(name -> name.startsWith("DEPLOY_")).isPresent();
    }

    Optional<Use> helmUse() {
        return annotation(PassedToHelm.class).map(PassedToHelm::value);
    }

    /** Appends to a list flag, and overwrites any other. Throws IllegalArgumentException for a bad value. */
    void set(String text) {
        Object value = convert(text);
        option.setValue(
                isList()
                        ? Stream.concat(option.<List<?>>getValue().stream(), Stream.of(value))
                                .toList()
                        : value);
    }

    private Object convert(String text) {
        Class<?> type = isList() ? option.auxiliaryTypes()[0] : option.type();
        try {
            return (option.converters().length > 0 ? option.converters()[0] : Converters.of(type)).convert(text);
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return Optional.ofNullable(((AnnotatedElement) option.userObject()).getAnnotation(type));
    }
}
