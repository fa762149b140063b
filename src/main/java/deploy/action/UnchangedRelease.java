package deploy.action;

import deploy.model.Manifest;
import deploy.plan.Plan;
import deploy.release.RecoveryState;
import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** For --skip-unchanged: finds that an upgrade would only add a revision and run its hooks again. */
final class UnchangedRelease {
    private UnchangedRelease() {}

    /** The deployed revision, if it is the latest, has the same chart, values and hooks, and nothing has drifted. */
    static Optional<Release> find(PlannedRevision planned, PlanReporter reporter) {
        Release next = planned.release();
        Optional<Release> deployed = planned.history()
                .latest()
                .filter(latest -> latest.status() == ReleaseStatus.DEPLOYED)
                .filter(latest ->
                        Json.same(storedPolicy(latest.recoveryState()), storedPolicy(planned.recoveryState())))
                .flatMap(Revision::releaseIfReadable);
        return deployed.filter(old -> Json.same(old.config(), next.config())
                && chart(old).equals(chart(next))
                && declared(old, planned.plan()).equals(declared(next, planned.plan()))
                && !reporter.options().planning().restartPods()
                && PlanReporter.changedHooks(planned, false).isEmpty()
                && reporter.report(planned, false).items().isEmpty());
    }

    /** A rollback takes its order and its ignored fields from the record. */
    private static JsonNode storedPolicy(RecoveryState notes) {
        return notes.policy().orElseGet(Json::object);
    }

    /** A record has no subchart and no post-renderer, so only its manifest tells of them. Ignored fields may be random. */
    private static Set<Object> declared(Release release, Plan plan) {
        Set<String> ignoring = plan.changes().stream()
                .filter(change -> !change.policy().ignoreFields().isEmpty())
                .map(change -> change.id().toString())
                .collect(Collectors.toSet());
        return Manifest.objects(release.manifest()).stream()
                .<Object>map(object -> ignoring.contains(object.id().toString()) ? object.id() : object.json())
                .collect(Collectors.toSet());
    }

    /** Without the files' times, which Helm 4 stores and every checkout changes. */
    private static List<Object> chart(Release release) {
        return List.of(
                release.json().at("/chart/metadata"),
                release.json().at("/chart/lock/dependencies"),
                release.json().at("/chart/values"),
                Stream.of("/chart/templates", "/chart/files")
                        .flatMap(pointer -> Json.items(release.json(), pointer).stream())
                        .map(file -> Json.text(file, "/name") + ":" + Json.text(file, "/data"))
                        .sorted()
                        .toList());
    }
}
