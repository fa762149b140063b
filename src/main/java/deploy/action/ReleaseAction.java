package deploy.action;

import deploy.redact.Redacted;
import deploy.release.ReleaseStatus;

/** Helm's words for each way of making a revision. */
enum ReleaseAction {
    INSTALL(ReleaseStatus.PENDING_INSTALL, "Installing", "Release"),
    UPGRADE(ReleaseStatus.PENDING_UPGRADE, "Upgrading", "Upgrade"),
    ROLLBACK(ReleaseStatus.PENDING_ROLLBACK, "Rolling back", "Rollback");

    final ReleaseStatus pending;
    final String doing;
    private final String subject;

    ReleaseAction(ReleaseStatus pending, String doing, String subject) {
        this.pending = pending;
        this.doing = doing;
        this.subject = subject;
    }

    String failed(String release, Redacted cause) {
        return subject + " \"" + release + "\" failed: " + cause;
    }
}
