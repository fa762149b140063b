package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.plan.Operation;
import deploy.plan.Plan;
import deploy.plan.PlanOptions;
import deploy.plan.RestMapper;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.fields.ObjectChange;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.LastGood;
import deploy.release.OwnWebhooks;
import deploy.release.Ownership;
import deploy.release.RunRecord;
import deploy.track.Tracker;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs plans. No other code writes or deletes an object of a release, which ArchitectureTest holds. */
public record Executor(
        RunContext context, PlanOptions options, Tracker.Options tracking, DeletionGuard guard, OwnWebhooks webhooks) {
    /**
     * Starts the watches that the plan's waits need. They change nothing, so they may start before the lock is held.
     *
     * @param hookObjects what this run's pre hooks have applied, which may still be preparing what the release needs
     */
    public Tracker watch(Plan plan, List<TrackedResource> hookObjects) {

        boolean promotes = plan.has(Operation.Promote.class);
        Tracker tracker = new Tracker(
                context,
                promotes ? tracking.restoring() : tracking,
                plan.desired(),
                lastGood(plan.changes(), plan.objects()));
        plan.changes().stream()
                .filter(change -> options.waits() && RestMapper.isServed(change.resource()))
                .forEach(change -> tracker.expect(change.resource(), change.id()));
        tracker.addBystanders(hookObjects);
        if (plan.has(Operation.Delete.class)) {
            tracker.expectPruning();
        }
        if (options.waiting() == PlanOptions.Waiting.ASKED_FOR) {
            tracker.deferHooks(plan.hooks(Operation.RunHooks.Phase.POST).stream()
                    .flatMap(due -> due.hook().objects().stream())
                    .map(KubeObject::id)
                    .toList());
        }
        return tracker;
    }

    /** Tells, for each object, what the last good revision has of it. */
    public static Function<ObjectId, LastGood> lastGood(List<ObjectChange> changes, ReleaseObjects objects) {
        Set<ObjectId> good = objects.past().lastGoodObjects();
        // A retry that changes nothing must not excuse what its failed try has broken.
        boolean repeats = objects.purpose() == ReleaseObjects.Purpose.DEPLOY
                && changes.stream().allMatch(change -> Operation.Write.of(change) instanceof Operation.Unchanged);
        Set<ObjectId> broken = repeats ? objects.past().unready() : Set.of();
        Map<ObjectId, LastGood> found = new HashMap<>();
        for (ObjectChange change : Lists.filter(changes, each -> good.contains(each.id()))) {
            JsonNode before =
                    change.lastApplied().declarations().stream().findFirst().orElseGet(Json::object);
            Stream<String> fields =
                    Stream.concat(before.propertyNames().stream(), change.desired().json().propertyNames().stream());
            boolean same = fields.allMatch(field -> field.equals("metadata")
                    || before.path(field).equals(change.desired().json().path(field)));
            found.put(change.id(), same && !broken.contains(change.id()) ? LastGood.SAME : LastGood.DIFFERENT);
        }
        return id -> found.getOrDefault(id, LastGood.NONE);
    }

    /** @param tracker from {@link #watch} */
    public ExecutionResult run(Plan plan, RunRecord record, Tracker tracker) {
        return new Execution(this, plan, Optional.of(record), tracker).run();
    }

    public ExecutionResult run(Plan plan, RunRecord record) {
        try (Tracker tracker = watch(plan, List.of())) {
            return run(plan, record, tracker);
        }
    }

    /** Runs a plan that has no hook and no replacement, and so stores nothing in the release's record. */
    public ExecutionResult run(Plan plan) {
        try (Tracker tracker = watch(plan, List.of())) {
            return new Execution(this, plan, Optional.empty(), tracker).run();
        }
    }

    /** Writes objects from crds/ before there is a plan, for a chart that renders only once its CRDs are served. */
    public void run(Operation.InstallCrds crds) {
        new Prerequisites(context).install(crds.writes());
    }

    /** The server's refusal, with the way past the release's own webhook if that does not answer. */
    String describe(ObjectChange change, ApiException error) {
        return new ApplyError(change, error.isWebhookDown() ? webhooks.explain(error) : error).describe();
    }

    Ownership ownership() {
        return new Ownership(webhooks.release());
    }

    /** Finishes the replacements that the record's run began. */
    public void finishReplacements(RunRecord record) {
        record.revision()
                .replacements()
                .forEach(replacement -> new Replacer(this, context.ignoringSignals()).resume(replacement, record));
    }
}
