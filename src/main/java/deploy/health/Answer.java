package deploy.health;

import java.util.List;

/**
 * The result of one try of a check.
 *
 * @param why what was wrong; empty for a pass
 * @param output a command's last lines
 */
record Answer(Kind kind, String why, List<String> output) {
    static final Answer PASSED = new Answer(Kind.PASSED, "");

    enum Kind {
        PASSED,
        WRONG,
        /** No answer came, or a gateway said that it has no server, which is also how something looks while it starts. */
        UNAVAILABLE,
        /** The API server did not forward the port, which says nothing about the pod. */
        NOT_ASKED,
        /** Trying again would not help. */
        FINAL
    }

    Answer(Kind kind, String why) {
        this(kind, why, List.of());
    }
}
