package deploy.action;

import deploy.kube.OpenApiSchemas;
import deploy.kube.RunContext;
import deploy.plan.diff.Detail;
import deploy.plan.diff.Diff;
import deploy.plan.drift.DriftFinder;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.ReleaseId;
import deploy.release.ReleaseIndex;
import deploy.release.ReleaseStore;
import deploy.report.DriftReport;
import deploy.report.DriftReport.OfRelease;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;

/** Compares releases with the cluster. It only reads. */
public record Drift(RunContext context, ReleaseIndex index, Function<String, Policy> policies, Detail detail) {

    public DriftReport of(ReleaseId id) {
        ReleaseStore store = index.store(id);
        History history = store.history();
        if (history.isAbsent()) {
            throw Records.notFound();
        }
        OfRelease found = compare(store, history, new OpenApiSchemas(context.cluster()))
                .orElseThrow(() -> new DeployException(hasNoGoodRevision(id)));
        return new DriftReport(List.of(found), List.of());
    }

    /**
     * A release that cannot be compared does not stop the others.
     *
     * @param namespace empty for all
     */
    public DriftReport ofAllIn(String namespace) {
        context.discovery().prefetchCommon();
        OpenApiSchemas schemas = new OpenApiSchemas(context.cluster());
        Set<String> failures = new ConcurrentSkipListSet<>();
        List<Optional<OfRelease>> found = Parallel.map(index.in(namespace), ReleaseIndex.AT_ONCE, entry -> {
            ReleaseId id = entry.store().id();
            History history = entry.history();
            try {
                if (!history.isAbsent() && history.lastGood().isEmpty()) {
                    context.events().warn(hasNoGoodRevision(id));
                }
                return compare(entry.store(), history, schemas);
            } catch (DeployException e) {
                context.stop().check();
                failures.add(id.name() + " in " + id.namespace() + ": " + e.getMessage());
                return Optional.empty();
            }
        });
        return new DriftReport(Lists.mapPresent(found, each -> each), List.copyOf(failures));
    }

    private static String hasNoGoodRevision(ReleaseId id) {
        return id.name() + " in " + id.namespace() + " has no good revision to compare with";
    }

    private Optional<OfRelease> compare(ReleaseStore store, History history, OpenApiSchemas schemas) {
        ReleaseId id = store.id();
        Policy policy = policies.apply(id.name());
        return history.lastGood().map(good -> {
            history.latest()
                    .filter(latest -> latest.number() != good.number())
                    .ifPresent(latest -> context.events()
                            .warn(id.name() + " in " + id.namespace() + ": revision " + latest.number() + " is marked "
                                    + latest.status().word() + ", and what it changed counts as drift"));
            return new DriftFinder(
                            context, schemas, policy, new Diff(context.events().redactor(), detail))
                    .find(store, history, good);
        });
    }
}
