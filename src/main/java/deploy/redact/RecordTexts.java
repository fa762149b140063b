package deploy.redact;

import deploy.model.ObjectId;
import deploy.util.Lists;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Rewrites every text in a record, at any depth. It knows no record by name, so a new event or field cannot be
 * forgotten, and it refuses a type that it cannot look into.
 */
record RecordTexts(UnaryOperator<String> message, UnaryOperator<String> podOutput) {
    private static final ClassValue<RecordComponent[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
            return type.getRecordComponents();
        }
    };

    /** The types that hold no text, or only what must stay whole. */
    private static final List<Class<?>> SAFE =
            List.of(Redacted.class, ObjectId.class, Enum.class, Number.class, Boolean.class, Duration.class);

    Object rewrite(Object value, UnaryOperator<String> text) {
        if (value instanceof String string) {
            return text.apply(string);
        }
        if (value instanceof List<?> list) {
            return Lists.map(list, item -> rewrite(item, text));
        }
        if (Lists.any(SAFE, type -> type.isInstance(value))) {
            return value;
        }
        if (!(value instanceof Record record)) {
            throw new IllegalArgumentException(
                    "cannot redact a " + value.getClass().getName());
        }
        try {
            return rewrite(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "cannot redact a " + value.getClass().getName(), e);
        }
    }

    private Object rewrite(Record record) throws ReflectiveOperationException {
        RecordComponent[] components = COMPONENTS.get(record.getClass());
        Object[] values = new Object[components.length];
        boolean changed = false;
        for (int i = 0; i < components.length; i++) {
            Object value = components[i].getAccessor().invoke(record);
            values[i] = rewrite(value, components[i].isAnnotationPresent(PodOutput.class) ? podOutput : message);
            changed |= !values[i].equals(value);
        }
        if (!changed) {
            return record;
        }
        Class<?>[] types = Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
        return record.getClass().getConstructor(types).newInstance(values);
    }
}
