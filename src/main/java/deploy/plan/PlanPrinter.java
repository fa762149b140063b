package deploy.plan;

import deploy.health.DueCheck;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Deferred;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.Write;
import deploy.plan.diff.Diff;
import deploy.plan.diff.HookChanges;
import deploy.plan.diff.KeyChanges;
import deploy.plan.fields.ObjectChange;
import deploy.release.Release;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.HandEdit;
import deploy.report.PlanReport.Item;
import deploy.report.PlanReport.Trial;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a checked plan into the report that {@code deploy plan} prints, with each object's diff. */
public record PlanPrinter(Diff diff) {
    /**
     * @param restores the revision that a rollback goes back to; 0 for an upgrade
     * @param unchecked what the check of the plan had to leave out
     */
    public PlanReport print(
            Plan plan, Release next, int restores, List<HookChanges.Changed> changedHooks, List<String> unchecked) {
        Map<ObjectId, Item> items = new LinkedHashMap<>();
        Map<String, List<ObjectId>> uncheckedCreates = new LinkedHashMap<>();
        List<HandEdit> handEdits = new ArrayList<>();
        for (Write write : Lists.concat(plan.prerequisites(), plan.all(Write.class))) {
            ObjectId id = write.change().id();
            // The server's refusal may quote a password that only the live object has.
            write.change()
                    .live()
                    .filter(live -> !(write instanceof Operation.Unchanged))
                    .ifPresent(live -> diff.redactor().learn(List.of(live)));
            item(write)
                    .ifPresent(item -> items.put(
                            id,
                            item.leadingWith(KeyChanges.between(
                                    write.change().live(), write.change().after()))));
            handEdits.addAll(handEdits(write));
            if (write instanceof Deferred deferred && write.change().live().isEmpty()) {
                String why = reason(deferred);
                uncheckedCreates.computeIfAbsent(why, key -> new ArrayList<>()).add(id);
            }
        }
        plan.all(Delete.class)
                .forEach(delete -> items.put(delete.id(), Item.plain(delete.id(), Action.DELETE, timing(delete))));
        Lists.flatMap(plan.all(Operation.RemoveCanaries.class), Operation.RemoveCanaries::permits)
                .forEach(left ->
                        items.put(left.id(), Item.plain(left.id(), Action.DELETE, "an earlier canary left it")));
        plan.faults()
                .forEach((id, why) -> items.merge(
                        id,
                        Item.plain(id, Action.REFUSED, why),
                        (planned, refused) ->
                                planned.action() == Action.CREATE ? refused : refused.with(planned.fields())));
        List<PlanReport.Hook> hooks = Lists.flatMap(
                plan.hooks(),
                due -> Lists.map(due.hook().objects(), each -> new PlanReport.Hook(due.event(), each.id())));
        List<String> notes = new ArrayList<>(unchecked);
        uncheckedCreates.forEach((reason, ids) -> notes.add(Words.some(ids) + ": " + reason));
        return new PlanReport(
                next.name(),
                next.namespace(),
                next.revision(),
                restores,
                0,
                Lists.concat(items.values(), Lists.map(changedHooks, this::hook)),
                hooks,
                trials(plan),
                Lists.map(plan.retained(), each -> new PlanReport.Kept(each.id(), each.explanation())),
                handEdits,
                plan.warnings(),
                notes,
                Lists.filter(plan.changes(), change -> !items.containsKey(change.id()))
                        .size());
    }

    private static List<Trial> trials(Plan plan) {
        List<Canary> canaries = Lists.flatMap(plan.all(Operation.RunCanaries.class), Operation.RunCanaries::canaries);
        List<DueCheck> checks = Lists.flatMap(plan.all(Operation.RunChecks.class), Operation.RunChecks::checks);
        return Lists.concat(
                Lists.map(canaries, canary -> new Trial(canary.pod().id(), canary.description())),
                Lists.map(checks, check -> new Trial(check.id(), check.description())));
    }

    /** A deletion right after the apply is Helm's timing, and needs no note. */
    private static String timing(Delete delete) {
        String when = switch (delete.when()) {
            case BEFORE_APPLY -> "before the apply";
            case AFTER_APPLY -> "";
            case ONCE_REPLACED -> "once " + delete.timing().condition();
            case AFTER_SUCCESS -> "after success";
        };
        return delete.permit().detachedPvcs().isEmpty()
                ? when
                : (when.isEmpty() ? "" : when + ", ") + "without its PVCs";
    }

    private static String reason(Deferred deferred) {
        return deferred.cause() == Deferred.Cause.NAMESPACE_IS_COMING
                ? "the server cannot check what goes into a namespace until it exists"
                : deferred.reason();
    }

    private Optional<Item> item(Write write) {
        ObjectChange change = write.change();
        if (write instanceof Operation.Refused refused) {
            List<Field> fields = change.live()
                    .map(live -> diff.declared(live, change.desired()))
                    .orElse(List.of());
            return Optional.of(
                    Item.plain(change.id(), Action.REFUSED, refused.reason()).with(fields));
        }
        if (change.live().isEmpty()) {
            return Optional.of(Item.plain(change.id(), Action.CREATE, "").with(diff.created(change.desired())));
        }
        if (write instanceof Operation.Patch patch) {
            KubeObject result = patch.dryRunResult().orElse(change.decision().target());
            Item item =
                    update(change, result, String.join("\n", change.decision().notes()));
            return item.fields().isEmpty() ? Optional.empty() : Optional.of(item);
        }
        if (write instanceof Operation.Replace replace) {
            return Optional.of(replaced(change, replace.reason()));
        }
        if (write instanceof Deferred deferred) {
            String note = "cannot be checked before the rest is applied: " + reason(deferred);
            return Optional.of(update(change, change.decision().target(), note));
        }
        return Optional.empty();
    }

    private Item update(ObjectChange change, KubeObject result, String note) {
        KubeObject live = change.live().orElseThrow();
        // Under --force and without a dry run, the result is the bare declaration.
        List<Field> fields = result.uid().isEmpty() ? diff.declared(live, result) : diff.between(live, result);
        List<String> lost = Lists.map(change.othersFields(result).lost(), Object::toString);
        boolean restarts = rollsPods(result) && changesTemplate(fields);
        return new Item(live.id(), Action.UPDATE, fields, restarts, lost, note, List.of());
    }

    /** A StatefulSet that is replaced keeps its pods. */
    private Item replaced(ObjectChange change, String note) {
        KubeObject desired = change.desired();
        List<Field> fields = diff.declared(change.live().orElseThrow(), desired);
        boolean restarts = rollsPods(desired) && (!desired.is("StatefulSet") || changesTemplate(fields));
        return new Item(change.id(), Action.RECREATE, fields, restarts, List.of(), note, List.of());
    }

    Item hook(HookChanges.Changed hook) {
        KubeObject object = hook.after().or(hook::before).orElseThrow();
        Action action =
                hook.after().isEmpty() ? Action.DELETE : hook.before().isEmpty() ? Action.CREATE : Action.UPDATE;
        List<Field> fields = switch (action) {
            case CREATE -> diff.created(object);
            case UPDATE -> diff.between(hook.before().orElseThrow(), object);
            default -> List.of();
        };
        return new Item(object.id(), action, fields, false, List.of(), "", hook.events())
                .leadingWith(hook.after()
                        .map(after -> KeyChanges.between(hook.before(), after))
                        .orElse(List.of()));
    }

    private List<HandEdit> handEdits(Write write) {
        ObjectChange change = write.change();
        if (change.live().isEmpty() || write instanceof Operation.Replace || write instanceof Operation.Refused) {
            return List.of();
        }
        return Lists.map(change.othersFields(change.decision().target()).staying(), edit -> {
            String value = change.id().is("Secret")
                    ? ""
                    : Diff.brief(
                            edit.path(),
                            edit.value(),
                            diff.redactor().maskFor(List.of(change.live().orElseThrow())));
            return new HandEdit(change.id(), edit.path(), value, edit.manager().name());
        });
    }

    private static boolean changesTemplate(List<Field> fields) {
        return fields.stream().anyMatch(field -> field.path().startsWith("spec.template."));
    }

    private static boolean rollsPods(KubeObject object) {
        return ObjectChange.knownWorkload(object).stream()
                .anyMatch(workload -> workload.rollsPods() && workload.wantsPods());
    }
}
