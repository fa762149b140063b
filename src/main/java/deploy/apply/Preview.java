package deploy.apply;

import deploy.apply.Checker.Checked;
import deploy.manifest.KubeObject;
import deploy.manifest.ObjectId;
import deploy.release.Release;
import deploy.report.Events;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.Item;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A checked plan, put for people. */
public final class Preview {
    private final Events events;

    public Preview(Events events) {
        this.events = events;
    }

    /** @param definitions what is to be done with crds/ */
    public PlanReport of(Release next, Checked checked, List<Step> definitions, List<PlanReport.Hook> hooks) {
        List<Item> items = new ArrayList<>();
        Stream.concat(definitions.stream(), checked.steps().stream())
                .forEach(step -> item(step).ifPresent(items::add));
        long refusedSteps =
                checked.steps().stream().filter(Step.Refused.class::isInstance).count();
        int unchanged = (int) (definitions.size() + checked.steps().size() - items.size() - refusedSteps);
        checked.stale().stream()
                .filter(stale -> !checked.faults().containsKey(stale.id()))
                .forEach(stale -> items.add(Item.plain(stale.id(), Action.DELETE, "")));
        checked.faults().forEach((id, why) -> items.add(Item.plain(id, Action.REFUSED, events.clean(why))));
        return new PlanReport(next.name(), next.namespace(), next.revision(), items, hooks, unchanged);
    }

    private Optional<Item> item(Step step) {
        Change change = step.change();
        ObjectId id = change.id();
        if (step instanceof Step.Recreate recreate) {
            boolean restarts = runsPods(change.desired()) && !id.is("StatefulSet");
            return Optional.of(
                    new Item(id, Action.RECREATE, List.of(), restarts, List.of(), events.clean(recreate.reason())));
        }
        if (step instanceof Step.Deferred deferred) {
            return Optional.of(
                    change.live().isEmpty()
                            ? Item.plain(id, Action.CREATE, "")
                            : Item.plain(
                                    id,
                                    Action.UPDATE,
                                    "cannot be checked before the rest is applied: "
                                            + events.clean(deferred.reason())));
        }
        if (!(step instanceof Step.Write write)) {
            return Optional.empty();
        }
        return change.live().isEmpty()
                ? Optional.of(Item.plain(id, Action.CREATE, ""))
                : update(change.live().get(), write.result());
    }

    private Optional<Item> update(KubeObject live, KubeObject result) {
        List<Field> fields = Diff.between(live, result, events::clean);
        boolean restarts = runsPods(live) && !live.at("/spec/template").equals(result.at("/spec/template"));
        List<String> overwrites =
                Diff.overwritten(live, result).stream().map(events::clean).toList();
        return Optional.of(new Item(live.id(), Action.UPDATE, fields, restarts, overwrites, ""))
                .filter(item -> !fields.isEmpty());
    }

    /** Whether its controller replaces the pods when the template changes. */
    private static boolean runsPods(KubeObject object) {
        return (Stream.of("Deployment", "StatefulSet", "DaemonSet").anyMatch(object::is)
                        || object.kind().equals("Rollout"))
                && !object.text("/spec/updateStrategy/type").equals("OnDelete")
                && !object.flag("/spec/paused")
                && object.number("/spec/replicas", 1) > 0;
    }
}
