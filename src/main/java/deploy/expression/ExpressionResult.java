package deploy.expression;

/**
 * What an expression found in an object.
 *
 * @param stale whether the result rests on a condition about an earlier generation
 * @param description what the object says, for the user
 */
public record ExpressionResult(boolean holds, boolean stale, String description) {
    public boolean holdsNow() {
        return holds && !stale;
    }
}
