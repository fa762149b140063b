package deploy.apply;

import deploy.common.Parallel;
import deploy.kube.ApiException;
import deploy.kube.Cluster.Cascade;
import deploy.kube.Context;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.report.Events;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tries every change as a server dry run, so that a bad object stops the release before any of it is applied. */
public final class Checker {
    /** @param faults every reason why it cannot go ahead */
    public record Checked(List<Step> steps, List<Stale> stale, Map<ObjectId, String> faults) {
        public void requireSound(Events events) {
            Plan.refuse(faults, events);
        }
    }

    private final Context context;
    private final Writer writer;

    public Checker(Context context, Writer writer) {
        this.context = context;
        this.writer = writer;
    }

    /** @param beforehand what will be put in first, outside the plan: a namespace, crds/, hooks */
    public Checked check(Plan plan, List<KubeObject> beforehand) {
        Map<ObjectId, ApiException> errors = new ConcurrentHashMap<>();
        Supplier<List<Optional<String>>> deletions =
                Parallel.start(() -> Parallel.map(plan.stale(), this::refusalToDelete));
        // A custom resource is only mended against the definition that it will meet.
        List<Change> definitions = plan.changes().stream()
                .filter(change -> change.id().is("CustomResourceDefinition"))
                .toList();
        Map<ObjectId, Step> steps = new LinkedHashMap<>();
        Parallel.map(definitions, change -> attempt(change, true, errors))
                .forEach(step -> steps.put(step.change().id(), step));
        List<KubeObject> newDefinitions = moving(steps.values().stream(), beforehand);
        Parallel.map(
                        plan.changes().stream()
                                .filter(change -> !steps.containsKey(change.id()))
                                .toList(),
                        change -> attempt(
                                change,
                                newDefinitions.stream().noneMatch(other -> Kinds.defines(other, change.desired())),
                                errors))
                .forEach(step -> steps.put(step.change().id(), step));

        List<KubeObject> others = new ArrayList<>(moving(steps.values().stream(), beforehand));
        plan.stale().forEach(stale -> others.add(stale.live()));
        Map<ObjectId, String> faults = new LinkedHashMap<>(plan.faults());
        List<Step> judged = new ArrayList<>();
        for (Change change : plan.changes()) {
            ApiException error = errors.get(change.id());
            Step step = error == null
                    ? steps.getOrDefault(change.id(), new Step.Deferred(change, ""))
                    : judge(new Refusal(change, error), others);
            if (step instanceof Step.Refused refused) {
                faults.put(change.id(), refused.reason());
            }
            judged.add(step);
        }
        List<Optional<String>> refusals = deletions.get();
        for (int i = 0; i < refusals.size(); i++) {
            ObjectId id = plan.stale().get(i).id();
            refusals.get(i).ifPresent(why -> faults.put(id, why));
        }
        return new Checked(judged, plan.stale(), faults);
    }

    private static List<KubeObject> moving(Stream<Step> steps, List<KubeObject> beforehand) {
        return Stream.concat(
                        steps.filter(step -> !(step instanceof Step.Unchanged))
                                .map(step -> step.change().desired()),
                        beforehand.stream())
                .toList();
    }

    private Step attempt(Change change, boolean mend, Map<ObjectId, ApiException> errors) {
        if (change.live().filter(KubeObject::isTerminating).isPresent()) {
            return new Step.Recreate(change, "the old one is still being deleted");
        }
        try {
            Writer.Result result = writer.preview(change, mend);
            boolean same = Handover.before(change).isEmpty()
                    && !writer.replaces(change)
                    && change.live()
                            .filter(live -> isSame(live, result.object()))
                            .isPresent();
            return same
                    ? new Step.Unchanged(result.change(), result.object())
                    : new Step.Write(result.change(), result.object());
        } catch (ApiException e) {
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
            errors.put(change.id(), e);
            return new Step.Refused(change, "");
        }
    }

    private Step judge(Refusal refusal, List<KubeObject> others) {
        Change change = refusal.change();
        if (refusal.isCuredByRecreating() && change.policy().recreateOnImmutable()) {
            return refusalToRecreate(change, others)
                    .<Step>map(why -> new Step.Refused(change, why))
                    .orElse(new Step.Recreate(change, refusal.describe()));
        }
        return !refusal.isImmutable() && refusal.mayBeCuredBy(others)
                ? new Step.Deferred(change, refusal.describe())
                : new Step.Refused(change, refusal.describe() + refusal.advice());
    }

    /** The old object goes only if the new one is sure to be accepted. A create is validated before its name is checked. */
    private Optional<String> refusalToRecreate(Change change, List<KubeObject> others) {
        try {
            context.cluster().dryRun().create(change.resource(), change.desired());
        } catch (ApiException e) {
            Refusal refusal = new Refusal(change.withLive(Optional.empty()), e);
            boolean onlyItsOwnPlace =
                    e.isConflict() || e.getMessage().matches("(?s).*(already allocated|exceeded quota).*");
            if (!onlyItsOwnPlace && !refusal.mayBeCuredBy(others)) {
                return Optional.of(refusal.describe());
            }
        }
        return refusalToDelete(new Stale(change.resource(), change.live().orElseThrow()));
    }

    private Optional<String> refusalToDelete(Stale stale) {
        try {
            context.cluster()
                    .dryRun()
                    .impatientWith(ApiException::isWebhookDown)
                    .delete(stale.resource(), stale.live(), Cascade.BACKGROUND);
            return Optional.empty();
        } catch (ApiException e) {
            return Optional.of(e.getMessage())
                    .filter(message -> e.isForbidden() && message.contains("cannot delete resource"));
        }
    }

    /** The same content, with the same fields in our hands. The status may have moved on since it was read. */
    private static boolean isSame(KubeObject live, KubeObject result) {
        return Diff.content(live).equals(Diff.content(result))
                && FieldSets.union(live, FieldSets::isHelms).equals(FieldSets.union(result, FieldSets::isHelms));
    }
}
