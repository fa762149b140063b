package deploy.expression;

/** What an object's status says about its current generation. */
public sealed interface Reading {
    Ready READY = new Ready("", false);

    /**
     * @param note empty unless the object is on hold or reports a problem that does not block it
     * @param onHold whether the object is held back on purpose, as when it is paused
     */
    record Ready(String note, boolean onHold) implements Reading {
        public static Ready held(String note) {
            return new Ready(note, true);
        }
    }

    /** @param serves whether the object already does its job, and only a part of it waits for the outside world */
    record Waiting(String why, boolean serves) implements Reading {
        public Waiting(String why) {
            this(why, false);
        }
    }

    /**
     * The object is in a state that its controller does not leave by itself.
     *
     * @param lastAttempt whether it reports a piece of work that has ended, and keeps doing so until other work starts
     */
    record Failed(String why, boolean lastAttempt) implements Reading {
        public Failed(String why) {
            this(why, false);
        }
    }

    /** The object has no status, an unrecognised one, or work that is not awaited, so its readiness is unknown. */
    record Unknown(String why) implements Reading {}
}
