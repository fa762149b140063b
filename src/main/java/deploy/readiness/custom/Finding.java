package deploy.readiness.custom;

/**
 * What an expression found in an object.
 *
 * @param stale whether it rests on a condition about an earlier generation
 * @param seen what the object says, for the user
 */
record Finding(boolean holds, boolean stale, String seen) {
    boolean counts() {
        return holds && !stale;
    }
}
