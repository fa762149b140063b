package deploy.action;

import deploy.graph.Workload;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.plan.StoredComparison;
import deploy.plan.diff.Detail;
import deploy.plan.diff.Diff;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.release.RunInfo;
import deploy.report.PlanReport;
import deploy.report.RevisionReport;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads a release's stored revisions, to list or compare them. It looks at no other object, but for Secrets that are to be masked. */
public record Revisions(RunContext context, ReleaseStore store) {
    public List<RevisionReport> list() {
        List<RevisionReport> all = store.mapRevisions(this::describe);
        if (all.isEmpty()) {
            throw Records.notFound();
        }
        return Lists.sorted(all, Comparator.comparingInt(RevisionReport::revision));
    }

    private RevisionReport describe(Revision revision) {
        RunInfo run = revision.runInfo();
        String status = revision.status().word();
        try {
            Release release = revision.release();
            List<KubeObject> objects = release.objects();
            List<String> images = Workload.images(Lists.filter(
                    objects, object -> object.annotation("helm.sh/hook").isEmpty()));
            images.forEach(context.events().redactor()::learnName);
            // Helm does not mask the error that it stores in a description.
            if (revision.hasFailedOnce()) {
                context.events().redactor().learn(objects);
                context.events().redactor().learnSupplied(release.config());
            }
            Optional<Instant> started = Json.time(release.json(), "/info/last_deployed");
            return new RevisionReport(
                    revision.number(),
                    status,
                    release.chart(),
                    Json.text(release.json(), "/chart/metadata/appVersion"),
                    images,
                    run.user(),
                    run.commit(),
                    run.link(),
                    started.map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
                            .orElse(""),
                    started.flatMap(time -> run.endedAt().map(end -> Duration.between(time, end)))
                            .orElse(RevisionReport.UNKNOWN),
                    release.info("description"));
        } catch (DeployException damaged) {
            return new RevisionReport(
                    revision.number(),
                    status,
                    "",
                    "",
                    List.of(),
                    run.user(),
                    run.commit(),
                    run.link(),
                    "",
                    RevisionReport.UNKNOWN,
                    damaged.getMessage());
        }
    }

    /**
     * @param to 0 for the latest
     * @param tests whether a changed test hook counts
     */
    public PlanReport compare(int from, int to, boolean tests, Detail detail) {
        History history = store.outline();
        Revision latest = history.latest().orElseThrow(Records::notFound);
        Function<Integer, Revision> find = number -> history.find(number)
                .orElseThrow(() -> new DeployException("release has no revision " + number + "; deploy revisions "
                        + store.id().name() + " lists those that are stored"));
        return new StoredComparison(context, new Diff(context.events().redactor(), detail))
                .between(find.apply(from), to == 0 ? latest : find.apply(to), tests);
    }
}
