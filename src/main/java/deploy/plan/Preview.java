package deploy.plan;

import deploy.apply.fields.Change;
import deploy.apply.fields.ObjectWriter;
import deploy.apply.fields.Overwrite;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DryRun.Checked;
import deploy.prune.Answer;
import deploy.release.Release;
import deploy.report.Events;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.Item;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A checked plan, put for people. */
public final class Preview {
    private final Events events;
    private final ObjectWriter writer;

    public Preview(Events events, ObjectWriter writer) {
        this.writer = writer;
        this.events = events;
    }

    /** @param definitions what is to be done with crds/ */
    public PlanReport of(
            Release next,
            Checked checked,
            List<Answer.Kept> keptKeys,
            List<Step> definitions,
            List<PlanReport.Hook> hooks) {
        List<Step> steps =
                Stream.concat(definitions.stream(), checked.steps().stream()).toList();
        Map<ObjectId, Item> items = new LinkedHashMap<>();
        newNamespace(next.namespace(), steps).ifPresent(item -> items.put(item.id(), item));
        steps.forEach(step -> item(step).ifPresent(item -> items.put(item.id(), item)));
        checked.deletions()
                .permitted()
                .forEach(permit -> items.put(permit.id(), Item.plain(permit.id(), Action.DELETE, "")));
        checked.faults().forEach((id, why) -> items.put(id, refused(id, why)));
        List<PlanReport.Kept> kept = Stream.concat(checked.deletions().kept().stream(), keptKeys.stream())
                .map(each -> new PlanReport.Kept(each.id(), events.clean(each.explanation())))
                .toList();
        long unchanged = steps.stream()
                .filter(step -> !items.containsKey(step.change().id()))
                .count();
        return new PlanReport(
                next.name(), next.namespace(), next.revision(), List.copyOf(items.values()), hooks, kept, (int)
                        unchanged);
    }

    /** An object is put off for a missing namespace only if this run creates it, as --create-namespace does. */
    private static Optional<Item> newNamespace(String name, List<Step> steps) {

        return steps.stream()
                .filter(step -> step instanceof Step.Deferred deferred
                        && deferred.cause() == Step.Deferred.Cause.NAMESPACE_IS_COMING
                        && step.change().id().namespace().equals(name))
                .findAny()
                .map(any -> Item.plain(
                        new ObjectId("", "Namespace", "", name),
                        Action.CREATE,
                        "the server cannot check what goes into it until it exists"));
    }

    private Optional<Item> item(Step step) {
        Change change = step.change();
        if (step instanceof Step.Refused refused) {
            return Optional.of(refused(change.id(), refused.reason()));
        }
        if (change.live().isEmpty()) {
            return Optional.of(Item.plain(change.id(), Action.CREATE, ""));
        }
        KubeObject live = change.live().get();
        if (step instanceof Step.Write write) {
            return Optional.of(update(
                            live,
                            write.result(),
                            mask(change),
                            String.join("\n", writer.decide(change).notes())))
                    .filter(item -> !item.fields().isEmpty());
        }
        if (step instanceof Step.Recreate recreate) {
            return Optional.of(recreated(live, change.desired(), mask(change), recreate.reason()));
        }
        if (step instanceof Step.Deferred deferred) {
            String note = "cannot be checked before the rest is applied: " + deferred.reason();
            KubeObject target = writer.decide(change).target();
            List<Field> fields = Diff.between(live, target, mask(change));
            return Optional.of(new Item(
                    live.id(),
                    Action.UPDATE,
                    withCleanPaths(fields),
                    rollsPods(target) && changesTemplate(fields),
                    List.of(),
                    events.clean(note)));
        }
        return Optional.empty();
    }

    private UnaryOperator<String> mask(Change change) {
        PasswordMask passwords = PasswordMask.of(
                List.of(change.live().orElseThrow(), change.desired()),
                change.policy().unmask());
        return text -> events.cleanContent(passwords.apply(text));
    }

    private Item refused(ObjectId id, String why) {
        return Item.plain(id, Action.REFUSED, events.clean(why));
    }

    private Item update(KubeObject live, KubeObject result, UnaryOperator<String> mask, String note) {
        List<Field> fields = Diff.between(live, result, mask);
        List<String> overwrites = Overwrite.between(live, result).stream()
                .map(Overwrite::toString)
                .map(events::clean)
                .toList();
        boolean restarts = rollsPods(result) && changesTemplate(fields);
        return new Item(live.id(), Action.UPDATE, withCleanPaths(fields), restarts, overwrites, note);
    }

    /** A StatefulSet that is recreated keeps its pods. */
    private Item recreated(KubeObject live, KubeObject desired, UnaryOperator<String> mask, String note) {
        List<Field> fields = Diff.declared(live, desired, mask);
        boolean losesPods = !desired.is("StatefulSet");
        boolean restarts = rollsPods(desired) && (losesPods || changesTemplate(fields));
        return new Item(live.id(), Action.RECREATE, withCleanPaths(fields), restarts, List.of(), events.clean(note));
    }

    private List<Field> withCleanPaths(List<Field> fields) {
        return fields.stream()
                .map(field -> new Field(events.clean(field.path()), field.removed(), field.added()))
                .toList();
    }

    private static boolean changesTemplate(List<Field> fields) {
        return fields.stream().anyMatch(field -> field.path().startsWith("spec.template."));
    }

    /** Whether its controller replaces the pods when the template changes. */
    private static boolean rollsPods(KubeObject object) {
        return (Stream.of("Deployment", "StatefulSet", "DaemonSet").anyMatch(object::is)
                        || object.kind().equals("Rollout"))
                && !object.text("/spec/updateStrategy/type").equals("OnDelete")
                && !object.flag("/spec/paused")
                && object.number("/spec/replicas", 1) > 0;
    }
}
