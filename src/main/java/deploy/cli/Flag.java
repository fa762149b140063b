package deploy.cli;

import deploy.helm.HelmArgument.Use;
import deploy.util.Lists;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;

/** A picocli option, with its {@link Variable} and its use to Helm, from {@link PassedToHelm} or {@link RenderFlags}. */
record Flag(OptionSpec option) {
    /** The first long name, which both Helms know. */
    String name() {
        Optional<String> longName = Lists.first(List.of(option.names()), name -> name.startsWith("--"));
        return longName.orElseThrow();
    }

    boolean isList() {
        return option.type() == List.class;
    }

    /** The value that the flag has when it is given without one. Empty if a value is required. */
    Optional<String> bareValue() {
        String value = option.type() == boolean.class ? "true" : option.fallbackValue();
        return option.arity().min() > 0 ? Optional.empty() : Optional.of(value);
    }

    Optional<String> variable() {
        return annotation(Variable.class).map(Variable::value);
    }

    /** The values in the text of the flag's variable. */
    List<String> valuesIn(String text) {
        boolean splits =
                isList() && annotation(Variable.class).filter(Variable::isWhole).isEmpty();
        return splits ? List.of(text.split(",")) : List.of(text);
    }

    boolean isOurOwn() {
        return variable().filter(name -> name.startsWith("DEPLOY_")).isPresent();
    }

    Optional<Use> helmUse() {
        return option.userObject() instanceof Use use
                ? Optional.of(use)
                : annotation(PassedToHelm.class).map(PassedToHelm::value);
    }

    /** Appends to a list flag, and overwrites any other. Throws IllegalArgumentException for a bad value. */
    void set(String text) {
        Object value = Converters.of(option.auxiliaryTypes()[0]).apply(text);
        if (isList()) {
            value = Stream.concat(option.<List<?>>getValue().stream(), Stream.of(value))
                    .toList();
        }
        option.setValue(value);
    }

    private <A extends Annotation> Optional<A> annotation(Class<A> type) {
        return Optional.ofNullable(
                option.userObject() instanceof AnnotatedElement field ? field.getAnnotation(type) : null);
    }
}
