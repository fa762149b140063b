package deploy.readiness.custom;

/**
 * What an expression found in an object.
 *
 * @param stale whether it rests on a condition about an earlier generation
 * @param description what the object says, for the user
 */
record ExpressionResult(boolean holds, boolean stale, String description) {
    boolean holdsNow() {
        return holds && !stale;
    }
}
