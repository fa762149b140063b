package deploy.recovery;

/** What can happen to one request. */
enum Fault {
    CUT_BEFORE,
    CUT_AFTER,
    REFUSED,
    KILLED_BEFORE,
    KILLED_AFTER,
    /** SIGTERM arrives while the request is under way. The request itself is answered. */
    CANCELLED;

    /** Whether the server carries the request out. */
    boolean takesEffect() {
        return this == CUT_AFTER || this == KILLED_AFTER || this == CANCELLED;
    }

    /** Whether the run must get over it by itself. */
    boolean passes() {
        return this == CUT_BEFORE || this == CUT_AFTER;
    }
}
