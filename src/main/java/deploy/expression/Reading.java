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

    record Waiting(String why) implements Reading {}

    /** The object is in a state that its controller does not leave by itself. */
    record Failed(String why) implements Reading {}

    /** The object has no status, an unrecognised one, or work that is not awaited, so its readiness is unknown. */
    record Unknown(String why) implements Reading {}
}
