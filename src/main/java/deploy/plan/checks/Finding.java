package deploy.plan.checks;

import deploy.model.ObjectId;

/**
 * What a check holds against one object.
 *
 * @param certain whether it stops the release, or is only a warning
 */
record Finding(ObjectId id, String message, boolean certain) {
    Finding asWarning() {
        return new Finding(id, message, false);
    }
}
