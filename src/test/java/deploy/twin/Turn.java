package deploy.twin;

import deploy.twin.HistoryStep.CommandStep;
import deploy.twin.NamespaceState.StoredRevision;
import deploy.twin.Programs.ProgramResult;
import deploy.twin.TwinNamespace.HookRun;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * What one command did in both namespaces. What was declared is read from Helm's records, never from deploy's.
 *
 * @param owedHooks the install-only hooks that have not yet succeeded, if the command retries a failed first install
 * @param everDeclared the objects of every earlier revision
 * @param createdByAPerson the objects that a person has made, for a chart to adopt
 * @param awaited whether deploy was left to wait for its verdict
 */
record Turn(
        CommandStep command,
        Side helm,
        Side deploy,
        Set<String> owedHooks,
        Set<String> everDeclared,
        Set<String> createdByAPerson,
        boolean awaited) {
    record Side(NamespaceState before, ProgramResult result, List<HookRun> hooks, NamespaceState after) {}

    /** What the latest revision declares for the field, unless it is uninstalled. */
    JsonNode declaredNow(Difference field) {
        return helm.after()
                .latest()
                .filter(latest -> !latest.is("uninstalled"))
                .map(latest -> latest.declared(field.object(), field.pointer()))
                .orElse(MissingNode.getInstance());
    }

    /** What the revision that was deployed before the command, and each one since, declare for the field. */
    Stream<JsonNode> declaredLately(Difference field) {
        return recentRevisions().map(revision -> revision.declared(field.object(), field.pointer()));
    }

    /** The same, without the revisions that ended before their apply. */
    Stream<JsonNode> appliedLately(Difference field) {
        return recentRevisions()
                .filter(revision -> !revision.failedAtAPreHook())
                .map(revision -> revision.declared(field.object(), field.pointer()));
    }

    boolean byDeploy() {
        return command.program() == HistoryStep.Program.DEPLOY;
    }

    boolean followsAFailure() {
        return recentRevisions().anyMatch(revision -> revision.is("failed"));
    }

    boolean failed() {
        return deploy.result().exitCode() != 0;
    }

    /** Whether a revision that this command made, and that failed, left the object out. */
    boolean droppedByFailedRevision(String object) {
        return helm.after().revisions().stream()
                .skip(helm.before().revisions().size())
                .anyMatch(revision ->
                        !revision.is("deployed") && !revision.manifest().containsKey(object));
    }

    private Stream<StoredRevision> recentRevisions() {
        long base = helm.before().revisions().stream()
                .filter(revision -> revision.is("deployed"))
                .mapToLong(StoredRevision::number)
                .max()
                .orElse(0);
        return Stream.concat(helm.before().revisions().stream(), helm.after().revisions().stream())
                .filter(revision -> revision.number() >= base);
    }
}
