package deploy.cli;

import deploy.action.RunResult;
import deploy.report.Event.Outcome;
import deploy.util.DeployException;
import java.util.stream.Stream;

/** A run's failure, in Helm's words. */
final class Failure extends DeployException {
    final Outcome outcome;
    final String state;

    private Failure(Outcome outcome, String message, String state, DeployException... causes) {
        super(message);
        Stream.of(causes).forEach(this::addSuppressed);
        this.outcome = outcome;
        this.state = state;
    }

    /** @param atomic the name of the flag that asked for an undo */
    static Failure of(RunResult result, String release, String atomic) {
        if (result instanceof RunResult.Undone undone) {
            String how = undone.undo() == RunResult.Undo.ROLLBACK ? "rolled back" : "uninstalled";
            String message =
                    "release " + release + " failed, and has been " + how + " due to " + atomic + " being set: ";
            return new Failure(
                    Outcome.ROLLED_BACK, message + undone.cause().getMessage(), undone.state(), undone.cause());
        }
        if (result instanceof RunResult.UndoFailed failed) {
            String doing = switch (failed.undo()) {
                case CLEAN_UP -> "cleaning up resources";
                case ROLLBACK -> "rolling back the release";
                case UNINSTALL -> "uninstalling the release";
            };
            Outcome outcome = failed.undo() == RunResult.Undo.CLEAN_UP ? Outcome.FAILED : Outcome.ROLLBACK_FAILED;
            String message = "an error occurred while " + doing + ".\n  original error: "
                    + failed.cause().getMessage() + "\n  then: "
                    + failed.undoError().getMessage();
            return new Failure(outcome, message, failed.state(), failed.cause(), failed.undoError());
        }
        DeployException cause = ((RunResult.Failed) result).cause();
        return new Failure(Outcome.FAILED, cause.getMessage(), result.state(), cause);
    }
}
