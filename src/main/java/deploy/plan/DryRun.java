package deploy.plan;

import deploy.apply.fields.Change;
import deploy.apply.fields.ManagedFields;
import deploy.apply.fields.ManagedFieldsUpgrade;
import deploy.apply.fields.ObjectWriter;
import deploy.kube.ApiException;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.prune.PruneCandidate;
import deploy.report.Events;
import deploy.util.Json;
import deploy.util.Parallel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Tries every change as a server dry run, so that a bad object stops the release before any of it is applied. */
public final class DryRun {
    /** @param faults every reason why it cannot go ahead */
    public record Checked(List<Step> steps, List<PruneCandidate> stale, Map<ObjectId, String> faults) {
        public void throwIfErrors(Events events) {
            Plan.refuse(faults, events);
        }
    }

    /** The server's answer to one dry run. */
    sealed interface Trial permits Accepted, ApplyError {
        Change change();
    }

    record Accepted(Step step) implements Trial {
        @Override
        public Change change() {
            return step.change();
        }
    }

    private final RunContext context;
    private final ObjectWriter writer;

    public DryRun(RunContext context, ObjectWriter writer) {
        this.context = context;
        this.writer = writer;
    }

    /** @param beforehand what will be put in first, outside the plan: a namespace, crds/, hooks */
    public Checked check(Plan plan, List<KubeObject> beforehand) {
        Supplier<Map<ObjectId, String>> undeletable = Parallel.start(() -> refusalsToDelete(plan.stale()));
        List<Trial> trials = tryAll(plan.changes(), beforehand);
        PendingChanges pendingChanges = PendingChanges.of(moving(trials), beforehand, plan.stale());
        List<Step> steps =
                trials.stream().map(trial -> judge(trial, pendingChanges)).toList();

        Map<ObjectId, String> faults = new LinkedHashMap<>(plan.faults());
        for (Step step : steps) {
            if (step instanceof Step.Refused refused) {
                faults.put(step.change().id(), refused.reason());
            }
        }
        faults.putAll(undeletable.get());
        return new Checked(steps, plan.stale(), faults);
    }

    /** CRDs go first, since a custom resource is only mended against the definition that it will meet. */
    private List<Trial> tryAll(List<Change> changes, List<KubeObject> beforehand) {
        List<Trial> definitions = Parallel.map(
                changes.stream()
                        .filter(change -> change.id().is("CustomResourceDefinition"))
                        .toList(),
                change -> attempt(change, true));
        Map<ObjectId, Trial> tried = definitions.stream()
                .collect(Collectors.toMap(trial -> trial.change().id(), trial -> trial));
        PendingChanges first = PendingChanges.of(moving(definitions), beforehand, List.of());
        return Parallel.map(
                changes,
                change -> Optional.ofNullable(tried.get(change.id()))
                        .orElseGet(() -> attempt(change, !first.redefines(change.id()))));
    }

    private static List<Change> moving(List<Trial> trials) {
        return trials.stream()
                .filter(trial -> !(trial instanceof Accepted accepted && accepted.step() instanceof Step.Unchanged))
                .map(Trial::change)
                .toList();
    }

    private Trial attempt(Change change, boolean mend) {
        if (change.live().filter(KubeObject::isTerminating).isPresent()) {
            return new Accepted(new Step.Recreate(change, "the old one is still being deleted"));
        }
        try {
            ObjectWriter.Result result = writer.preview(change, mend);
            boolean same = ManagedFieldsUpgrade.before(change).isEmpty()
                    && !writer.replaces(change)
                    && change.live()
                            .filter(live -> isSame(live, result.object()))
                            .isPresent();
            return new Accepted(
                    same
                            ? new Step.Unchanged(result.change(), result.object())
                            : new Step.Write(result.change(), result.object()));
        } catch (ApiException e) {
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
            return e.lacksRight() && needsNoWrite(change)
                    ? new Accepted(new Step.Unchanged(change, change.live().orElseThrow()))
                    : new ApplyError(change, e);
        }
    }

    /** Helm 3 sends no patch for such an object, so an account that may only read it can still upgrade. */
    private static boolean needsNoWrite(Change change) {
        return change.asBefore()
                && change.live()
                        .filter(live ->
                                Json.contains(live.json(), change.desired().json()))
                        .isPresent();
    }

    private Step judge(Trial trial, PendingChanges pendingChanges) {
        if (!(trial instanceof ApplyError refusal)) {
            return ((Accepted) trial).step();
        }
        Change change = refusal.change();
        if (refusal.isCuredByRecreating() && change.policy().recreateOnImmutable()) {
            return refusalToRecreate(change, pendingChanges)
                    .<Step>map(why -> new Step.Refused(change, why))
                    .orElse(new Step.Recreate(change, refusal.describe()));
        }
        return !refusal.isImmutable() && pendingChanges.mayCure(refusal)
                ? new Step.Deferred(change, refusal.describe())
                : new Step.Refused(change, refusal.describe() + refusal.advice());
    }

    /** The old object goes only if the new one is sure to be accepted. A create is validated before its name is checked. */
    private Optional<String> refusalToRecreate(Change change, PendingChanges pendingChanges) {
        try {
            context.cluster().dryRun().create(change.resource(), change.desired());
        } catch (ApiException e) {
            ApplyError refusal = new ApplyError(change.withLive(Optional.empty()), e);
            boolean onlyItsOwnPlace =
                    e.isConflict() || e.isOverQuota() || e.getMessage().contains("already allocated");
            if (!onlyItsOwnPlace && !pendingChanges.mayCure(refusal)) {
                return Optional.of(refusal.describe());
            }
        }
        return refusalToDelete(
                new PruneCandidate(change.resource(), change.live().orElseThrow()));
    }

    private Map<ObjectId, String> refusalsToDelete(List<PruneCandidate> stale) {
        Map<ObjectId, String> refusals = new LinkedHashMap<>();
        Parallel.map(stale, each -> refusalToDelete(each).map(why -> Map.entry(each.id(), why))).stream()
                .flatMap(Optional::stream)
                .forEach(refusal -> refusals.put(refusal.getKey(), refusal.getValue()));
        return refusals;
    }

    private Optional<String> refusalToDelete(PruneCandidate stale) {
        try {
            context.cluster()
                    .dryRun()
                    .impatientWith(ApiException::isWebhookDown)
                    .delete(stale.resource(), stale.live(), Cascade.BACKGROUND);
            return Optional.empty();
        } catch (ApiException e) {
            return e.lacksRight() ? Optional.of(e.getMessage()) : Optional.empty();
        }
    }

    /** The same content, with the same fields in our hands. The status may have moved on since it was read. */
    private static boolean isSame(KubeObject live, KubeObject result) {
        return Diff.content(live).equals(Diff.content(result))
                && ManagedFields.union(live, ManagedFields::isHelms)
                        .equals(ManagedFields.union(result, ManagedFields::isHelms));
    }
}
