package deploy.readiness.custom;

/** What an object's status says about its current generation. */
public sealed interface Reading {
    /** The note is empty unless the object is held back on purpose or reports a problem that does not block it. */
    record Ready(String note) implements Reading {}

    record Waiting(String why) implements Reading {}

    /** Only for states that the controller does not leave by itself. */
    record Failed(String why) implements Reading {}

    /** No status, none that can be recognised, or work that is not awaited: no evidence either way. */
    record Unknown(String why) implements Reading {}
}
