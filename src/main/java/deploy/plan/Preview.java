package deploy.plan;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.fields.HandEdits;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.ObjectWriter;
import deploy.plan.fields.Overwrite;
import deploy.policy.Policy;
import deploy.release.Release;
import deploy.report.Events;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.HandEdit;
import deploy.report.PlanReport.Item;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A checked plan, put for people. */
public final class Preview {
    /** @param restores the revision that a rollback goes back to; 0 for an upgrade */
    public record Subject(
            Release next,
            int restores,
            List<DeletionDecision.Kept> keptKeys,
            List<PlanReport.Hook> dueHooks,
            List<HookChanges.Changed> changedHooks,
            List<String> warnings) {}

    private final Events events;
    private final ObjectWriter writer;
    private final Policy policy;

    public Preview(Events events, ObjectWriter writer, Policy policy) {
        this.writer = writer;
        this.events = events;
        this.policy = policy;
    }

    public PlanReport of(Subject subject, Comparison comparison) {
        Release next = subject.next();
        DryRun.Checked checked = comparison.checked();
        List<Step> steps = Stream.concat(comparison.prerequisites().stream(), checked.steps().stream())
                .toList();
        Map<ObjectId, Item> items = new LinkedHashMap<>();
        newNamespace(next.namespace(), steps).ifPresent(item -> items.put(item.id(), item));
        steps.forEach(step -> item(step, comparison.local()).ifPresent(item -> items.put(item.id(), item)));
        checked.deletions()
                .permitted()
                .forEach(permit -> items.put(permit.id(), Item.plain(permit.id(), Action.DELETE, "")));
        checked.faults().forEach((id, why) -> items.put(id, refused(id, withoutPasswords(why, id, steps))));
        return new PlanReport(
                next.name(),
                next.namespace(),
                next.revision(),
                subject.restores(),
                Stream.concat(
                                items.values().stream(),
                                subject.changedHooks().stream().map(this::hook))
                        .toList(),
                subject.dueHooks(),
                Stream.concat(checked.deletions().kept().stream(), subject.keptKeys().stream())
                        .map(each -> new PlanReport.Kept(each.id(), events.clean(each.explanation())))
                        .toList(),
                checked.steps().stream().flatMap(this::handEdits).toList(),
                subject.warnings().stream().map(events::clean).toList(),
                Stream.concat(comparison.unchecked().stream(), uncheckedCreates(steps))
                        .map(events::clean)
                        .toList(),
                (int) checked.steps().stream()
                        .filter(step -> !items.containsKey(step.change().id()))
                        .count());
    }

    /** An object is put off for a missing namespace only if this run creates it, as --create-namespace does. */
    private static Optional<Item> newNamespace(String name, List<Step> steps) {
        return steps.stream()
                .filter(step -> step instanceof Step.Deferred deferred
                        && deferred.cause() == Step.Deferred.Cause.NAMESPACE_IS_COMING
                        && step.change().id().namespace().equals(name))
                .findAny()
                .map(any -> Item.plain(new ObjectId("", "Namespace", "", name), Action.CREATE, ""));
    }

    /** An update that is put off says so itself. */
    private Stream<String> uncheckedCreates(List<Step> steps) {
        Map<String, List<ObjectId>> byReason = new LinkedHashMap<>();
        for (Step step : steps) {
            if (step instanceof Step.Deferred deferred && step.change().live().isEmpty()) {
                String reason = deferred.cause() == Step.Deferred.Cause.NAMESPACE_IS_COMING
                        ? "the server cannot check what goes into a namespace until it exists"
                        : withoutPasswords(deferred.reason(), step.change());
                byReason.computeIfAbsent(reason, key -> new ArrayList<>())
                        .add(step.change().id());
            }
        }
        return byReason.entrySet().stream().map(entry -> Words.some(entry.getValue()) + ": " + entry.getKey());
    }

    private Optional<Item> item(Step step, boolean local) {
        ObjectChange change = step.change();
        if (step instanceof Step.Refused refused) {
            return Optional.of(refused(change.id(), withoutPasswords(refused.reason(), change)));
        }
        if (change.live().isEmpty()) {
            return Optional.of(
                    Item.plain(change.id(), Action.CREATE, "").with(Diff.created(change.desired(), mask(change))));
        }
        if (step instanceof Step.Write write) {
            String notes = String.join("\n", writer.decide(change).notes());
            return Optional.of(update(change, write.result(), local, notes))
                    .filter(item -> !item.fields().isEmpty());
        }
        if (step instanceof Step.Recreate recreate) {
            return Optional.of(recreated(change, withoutPasswords(recreate.reason(), change)));
        }
        if (step instanceof Step.Deferred deferred) {
            String note =
                    "cannot be checked before the rest is applied: " + withoutPasswords(deferred.reason(), change);
            return Optional.of(update(change, writer.decide(change).target(), true, note));
        }
        return Optional.empty();
    }

    private Item refused(ObjectId id, String why) {
        return Item.plain(id, Action.REFUSED, events.clean(why));
    }

    /** @param local whether the result is our own, which has no new defaults and no new field owners */
    private Item update(ObjectChange change, KubeObject result, boolean local, String note) {
        KubeObject live = change.live().orElseThrow();
        // Under --force, our own result is the bare declaration.
        List<Field> fields = withCleanPaths(
                result.uid().isEmpty()
                        ? Diff.declared(live, result, mask(change))
                        : Diff.between(live, result, mask(change, result)));
        List<Overwrite> lost =
                local ? new HandEdits(live, change.desired(), result).lost() : Overwrite.between(live, result);
        return new Item(
                live.id(),
                Action.UPDATE,
                fields,
                rollsPods(result) && changesTemplate(fields),
                lost.stream().map(Overwrite::toString).map(events::clean).toList(),
                events.clean(note),
                List.of());
    }

    /** A StatefulSet that is recreated keeps its pods. */
    private Item recreated(ObjectChange change, String note) {
        KubeObject desired = change.desired();
        List<Field> fields = withCleanPaths(Diff.declared(change.live().orElseThrow(), desired, mask(change)));
        boolean losesPods = !desired.is("StatefulSet");
        boolean restarts = rollsPods(desired) && (losesPods || changesTemplate(fields));
        return new Item(change.id(), Action.RECREATE, fields, restarts, List.of(), events.clean(note), List.of());
    }

    private Item hook(HookChanges.Changed hook) {
        KubeObject object = hook.after().or(hook::before).orElseThrow();
        UnaryOperator<String> mask = mask(
                Stream.concat(hook.before().stream(), hook.after().stream()).toList());
        Action action =
                hook.after().isEmpty() ? Action.DELETE : hook.before().isEmpty() ? Action.CREATE : Action.UPDATE;
        List<Field> fields = switch (action) {
            case CREATE -> Diff.created(object, mask);
            case UPDATE -> withCleanPaths(Diff.between(hook.before().orElseThrow(), object, mask));
            default -> List.of();
        };
        return new Item(object.id(), action, fields, false, List.of(), "", hook.events());
    }

    private Stream<HandEdit> handEdits(Step step) {
        ObjectChange change = step.change();
        if (change.live().isEmpty() || step instanceof Step.Recreate || step instanceof Step.Refused) {
            return Stream.empty();
        }
        KubeObject live = change.live().get();
        KubeObject target = writer.decide(change).target();
        return new HandEdits(live, change.desired(), target)
                .staying().stream()
                        .map(edit -> new HandEdit(
                                live.id(),
                                events.clean(edit.path()),
                                live.is("Secret") ? "" : Diff.brief(edit.value(), mask(change)),
                                events.clean(edit.manager())));
    }

    private UnaryOperator<String> mask(ObjectChange change, KubeObject... more) {
        return mask(states(change, more));
    }

    /** @param states those of one object */
    private UnaryOperator<String> mask(List<KubeObject> states) {
        PasswordMask passwords = passwords(states);
        ChecksumMask checksums = ChecksumMask.of(states);
        return text -> events.cleanContent(passwords.apply(checksums.apply(text)));
    }

    /** The server and its webhooks quote the values that they refuse. */
    private String withoutPasswords(String reason, ObjectChange change) {
        return passwords(states(change)).apply(reason);
    }

    private String withoutPasswords(String reason, ObjectId id, List<Step> steps) {
        return steps.stream()
                .map(Step::change)
                .filter(change -> change.id().equals(id))
                .findFirst()
                .map(change -> withoutPasswords(reason, change))
                .orElse(reason);
    }

    private PasswordMask passwords(List<KubeObject> states) {
        return PasswordMask.of(states, policy.of(states.get(0)).unmask());
    }

    private static List<KubeObject> states(ObjectChange change, KubeObject... more) {
        return Stream.of(Stream.of(change.desired()), change.live().stream(), Stream.of(more))
                .flatMap(states -> states)
                .toList();
    }

    private List<Field> withCleanPaths(List<Field> fields) {
        return fields.stream()
                .map(field -> new Field(events.clean(field.path()), field.removed(), field.added(), field.context()))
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
