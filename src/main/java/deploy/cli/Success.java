package deploy.cli;

import deploy.report.Event.Outcome;

/** @param state what runs now, in a sentence */
record Success(Outcome outcome, String state, int exitCode) {
    Success(Outcome outcome) {
        this(outcome, "", 0);
    }
}
