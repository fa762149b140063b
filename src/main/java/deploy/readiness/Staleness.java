package deploy.readiness;

/**
 * Why an informer's content may be out of date.
 *
 * @param lastError empty if no request has failed, and the informer is only waiting for its list
 */
public record Staleness(String lastError) {
    public static final Staleness LISTING = new Staleness("");

    public Problem problem() {
        String message = equals(LISTING) ? "reading its state" : "cannot see it: " + lastError;
        return Problem.waiting(message).with(Reason.CACHE_NOT_SYNCED);
    }
}
