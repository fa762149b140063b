package deploy.plan.check;

import deploy.model.ObjectId;

/**
 * What a check holds against one object.
 *
 * @param certain whether it stops the release, or is only a warning
 */
record CheckResult(ObjectId id, String message, boolean certain) {
    CheckResult asWarning() {
        return new CheckResult(id, message, false);
    }
}
