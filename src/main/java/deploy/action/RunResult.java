package deploy.action;

import deploy.release.Release;
import deploy.util.DeployException;

/** How a run that took the lock ended. An error before the lock is thrown instead, and has changed nothing. */
public sealed interface RunResult {
    /** Which revision runs now and whether it is ready, in a sentence; may be empty. */
    String state();

    enum Undo {
        CLEAN_UP,
        ROLLBACK,
        UNINSTALL
    }

    /** @param newRevision false if the deployed revision was already the one that the run would have made */
    record Deployed(Release release, boolean newRevision, String state) implements RunResult {}

    record Failed(DeployException cause, String state) implements RunResult {}

    /** It failed, and was rolled back or uninstalled. */
    record Undone(Undo undo, DeployException cause, String state) implements RunResult {}

    record UndoFailed(Undo undo, DeployException cause, DeployException undoError, String state) implements RunResult {}
}
