package deploy.cli;

import deploy.report.Event.Outcome;

/** How a command ended without an error. The state is a sentence that says what now runs in the cluster. */
record Success(Outcome outcome, String state, int exitCode) {
    Success(Outcome outcome) {
        this(outcome, "", 0);
    }
}
