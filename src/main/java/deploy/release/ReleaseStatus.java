package deploy.release;

import deploy.report.Event;
import java.util.stream.Stream;

public enum ReleaseStatus {
    PENDING_INSTALL,
    PENDING_UPGRADE,
    PENDING_ROLLBACK,
    DEPLOYED,
    SUPERSEDED,
    FAILED,
    UNINSTALLING,
    UNINSTALLED,
    UNKNOWN;

    static ReleaseStatus of(String word) {
        return Stream.of(values())
                .filter(status -> status.word().equals(word))
                .findFirst()
                .orElse(UNKNOWN);
    }

    public String word() {
        return Event.word(this);
    }

    public boolean isPending() {
        return this == PENDING_INSTALL || this == PENDING_UPGRADE || this == PENDING_ROLLBACK;
    }

    public boolean isGood() {
        return this == DEPLOYED || this == SUPERSEDED;
    }

    public boolean isRemoved() {
        return this == UNINSTALLING || this == UNINSTALLED;
    }
}
