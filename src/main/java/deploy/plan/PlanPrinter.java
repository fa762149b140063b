package deploy.plan;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Write;
import deploy.plan.diff.ChecksumMask;
import deploy.plan.diff.Diff;
import deploy.plan.diff.HookChanges;
import deploy.plan.diff.PasswordMask;
import deploy.plan.fields.HandEdits;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.Overwrite;
import deploy.policy.Policy;
import deploy.release.Release;
import deploy.report.Events;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.HandEdit;
import deploy.report.PlanReport.Item;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns a checked plan into the report that {@code deploy plan} prints, with each object's diff and no secret. */
public record PlanPrinter(Events events, Policy policy) {
    /**
     * @param restores the revision that a rollback goes back to; 0 for an upgrade
     * @param unchecked what the check of the plan had to leave out
     */
    public record Subject(Release next, int restores, List<HookChanges.Changed> changedHooks, List<String> unchecked) {}

    public PlanReport print(Subject subject, Plan plan) {
        Release next = subject.next();
        List<Write> writes = plan.all(Write.class);
        List<Write> steps = Lists.concat(plan.prerequisites(), writes);
        Map<ObjectId, Item> items = new LinkedHashMap<>();
        steps.forEach(step -> item(step).ifPresent(item -> items.put(item.id(), item)));
        plan.all(Operation.Delete.class)
                .forEach(delete -> items.put(delete.id(), Item.plain(delete.id(), Action.DELETE, timing(delete))));
        plan.faults().forEach((id, why) -> items.put(id, refused(id, withoutPasswords(why, id, steps))));
        return new PlanReport(
                next.name(),
                next.namespace(),
                next.revision(),
                subject.restores(),
                Stream.concat(
                                items.values().stream(),
                                subject.changedHooks().stream().map(this::hook))
                        .toList(),
                plan.all(Operation.RunHooks.class).stream()
                        .flatMap(run -> run.hooks().stream())
                        .flatMap(due -> due.hook().objects().stream()
                                .map(object -> new PlanReport.Hook(due.event(), object.id())))
                        .toList(),
                plan.all(Operation.Retain.class).stream()
                        .map(Operation.Retain::decision)
                        .map(each -> new PlanReport.Kept(each.id(), events.clean(each.explanation())))
                        .toList(),
                writes.stream().flatMap(this::handEdits).toList(),
                plan.warnings().stream().map(events::clean).toList(),
                Stream.concat(subject.unchecked().stream(), uncheckedCreates(steps))
                        .map(events::clean)
                        .toList(),
                (int) writes.stream()
                        .filter(write -> !items.containsKey(write.change().id()))
                        .count());
    }

    /** A deletion right after the apply is Helm's timing, and needs no note. */
    private static String timing(Operation.Delete delete) {
        String when = switch (delete.when()) {
            case BEFORE_APPLY -> "before the apply";
            case AFTER_APPLY -> "";
            case ONCE_REPLACED ->
                "once "
                        + Words.some(delete.timing().services().stream()
                                .map(KubeObject::id)
                                .toList()) + " has a new ready endpoint";
            case AFTER_SUCCESS -> "after success";
        };
        return delete.permit().detachedPvcs().isEmpty()
                ? when
                : (when.isEmpty() ? "" : when + ", ") + "without its PVCs";
    }

    /** A deferred update has a note of its own. */
    private Stream<String> uncheckedCreates(List<Write> steps) {
        Map<String, List<ObjectId>> byReason = new LinkedHashMap<>();
        for (Write step : steps) {
            if (step instanceof Operation.Deferred deferred
                    && step.change().live().isEmpty()) {
                String reason = deferred.cause() == Operation.Deferred.Cause.NAMESPACE_IS_COMING
                        ? "the server cannot check what goes into a namespace until it exists"
                        : withoutPasswords(deferred.reason(), step.change());
                byReason.computeIfAbsent(reason, key -> new ArrayList<>())
                        .add(step.change().id());
            }
        }
        return byReason.entrySet().stream().map(entry -> Words.some(entry.getValue()) + ": " + entry.getKey());
    }

    private Optional<Item> item(Write step) {
        ObjectChange change = step.change();
        if (step instanceof Operation.Refused refused) {
            return Optional.of(refused(change.id(), withoutPasswords(refused.reason(), change)));
        }
        if (change.live().isEmpty()) {
            return Optional.of(
                    Item.plain(change.id(), Action.CREATE, "").with(Diff.created(change.desired(), mask(change))));
        }
        if (step instanceof Operation.Patch patch) {
            String notes = String.join("\n", change.decision().notes());
            return Optional.of(update(
                            change,
                            patch.dryRunResult().orElse(change.decision().target()),
                            patch.dryRunResult().isEmpty(),
                            notes))
                    .filter(item -> !item.fields().isEmpty());
        }
        if (step instanceof Operation.Replace recreate) {
            return Optional.of(recreated(change, withoutPasswords(recreate.reason(), change)));
        }
        if (step instanceof Operation.Deferred deferred) {
            String note =
                    "cannot be checked before the rest is applied: " + withoutPasswords(deferred.reason(), change);
            return Optional.of(update(change, change.decision().target(), true, note));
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

    private Stream<HandEdit> handEdits(Write step) {
        ObjectChange change = step.change();
        if (change.live().isEmpty() || step instanceof Operation.Replace || step instanceof Operation.Refused) {
            return Stream.empty();
        }
        KubeObject live = change.live().get();
        KubeObject target = change.decision().target();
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

    private String withoutPasswords(String reason, ObjectId id, List<Write> steps) {
        return steps.stream()
                .map(Write::change)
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

    private static boolean rollsPods(KubeObject object) {
        return ObjectChange.knownWorkload(object)
                .filter(workload -> workload.rollsPods() && workload.wantsPods())
                .isPresent();
    }
}
