package deploy.redact;

import org.jspecify.annotations.Nullable;

/** Text that has been through the {@link Redactor}. Nothing else can make one. */
public final class Redacted {
    private final String text;

    Redacted(String text) {
        this.text = text;
    }

    @Override
    public String toString() {
        return text;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Redacted that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
