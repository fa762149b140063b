package deploy.action;

import deploy.release.Release;
import deploy.release.ReleaseStatus;
import deploy.release.Revision;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** For --skip-unchanged: finds that an upgrade would only add a revision and run its hooks again. */
final class UnchangedRelease {
    private UnchangedRelease() {}

    /** The deployed revision, if it is the latest, has the same chart, values and hooks, and nothing has drifted. */
    static Optional<Release> find(PlanPreview preview) {
        Release next = preview.next().release();
        return preview.next()
                .history()
                .latest()
                .filter(latest -> latest.status() == ReleaseStatus.DEPLOYED)
                .flatMap(Revision::releaseIfReadable)
                .filter(deployed -> Json.same(deployed.config(), next.config())
                        && chart(deployed).equals(chart(next))
                        && !preview.session().options().recreatePods()
                        && preview.changedHooks(false).isEmpty()
                        && preview.report(false).items().isEmpty());
    }

    /** Without the files' times, which Helm 4 stores and every checkout changes. */
    private static List<Object> chart(Release release) {
        return List.of(
                release.json().at("/chart/metadata"),
                release.json().at("/chart/values"),
                Stream.of("/chart/templates", "/chart/files")
                        .flatMap(pointer -> Json.items(release.json(), pointer).stream())
                        .map(file -> Json.text(file, "/name") + ":" + Json.text(file, "/data"))
                        .sorted()
                        .toList());
    }
}
