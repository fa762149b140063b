package deploy.plan.drift;

import deploy.kube.OpenApiSchemas;
import deploy.kube.RunContext;
import deploy.model.ObjectId;
import deploy.plan.ChangePlanner;
import deploy.plan.Changes;
import deploy.plan.DesiredState;
import deploy.plan.ReadAhead;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.diff.Diff;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.WriteMode;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.ReleaseStore;
import deploy.release.Revision;
import deploy.report.DriftReport.Item;
import deploy.report.DriftReport.OfRelease;
import deploy.report.DriftReport.State;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compares a release's last good revision with the cluster. It starts from the changes that a rollback to it would make. */
public record DriftFinder(RunContext context, OpenApiSchemas schemas, Policy policy, Diff diff) {
    public OfRelease find(ReleaseStore store, History history, Revision good) {
        context.events().redactor().learnName(store.id().name());
        DesiredState state =
                DesiredState.stored(good.release(), ReleaseObjects.Purpose.DEPLOY, good.policyOver(policy));
        Changes found = new ChangePlanner(context, store, WriteMode.PLAIN)
                .plan(state, new History(history.sinceLastGood()), ReadAhead.NONE);
        List<Item> items = new ArrayList<>();
        List<Item> byControllers = new ArrayList<>();
        Set<ObjectId> compared = new HashSet<>(found.faults().keySet());
        int unchanged = 0;
        for (ObjectChange change : found.changes()) {
            compared.add(change.id());
            Optional<Item> item = compare(change, byControllers);
            item.ifPresent(items::add);
            unchanged += item.isEmpty() ? 1 : 0;
        }
        Lists.filter(found.objects().after().objects(), object -> !compared.contains(object.id()))
                .forEach(object -> items.add(new Item(object.id(), State.TAKEN_OVER, List.of())));
        Lists.filter(
                        found.leaving(),
                        each -> !found.objects().wasRetained(each.id())
                                && !each.live().isTerminating())
                .forEach(each -> items.add(new Item(each.id(), State.EXTRA, List.of())));
        // A CRD takes its resources along, and the planner passes over a kind that is not served.
        Lists.filter(
                        state.objects(),
                        object -> context.discovery()
                                        .findAnyVersion(object.apiVersion(), object.kind())
                                        .isEmpty()
                                && !found.objects()
                                        .after()
                                        .has(object.inNamespace(store.id().namespace())
                                                .id()))
                .forEach(object -> items.add(new Item(object.id(), State.MISSING, List.of())));
        List<String> unchecked =
                Lists.map(found.faults().entrySet(), fault -> fault.getKey() + ": " + fault.getValue());
        return new OfRelease(
                store.id().name(), store.id().namespace(), good.number(), items, byControllers, unchecked, unchanged);
    }

    private Optional<Item> compare(ObjectChange change, List<Item> byControllers) {
        // A Job with ttlSecondsAfterFinished is expected to disappear.
        boolean expires = change.id().is("Job") && change.desired().at("/spec").has("ttlSecondsAfterFinished");
        if (change.live().isEmpty() || change.isTerminating()) {
            return Optional.of(new Item(
                            change.id(), change.isTerminating() ? State.TERMINATING : State.MISSING, List.of()))
                    .filter(item -> !expires);
        }
        FieldDrift.Found fields = new FieldDrift(change, schemas, diff).find();
        if (!fields.byControllers().isEmpty()) {
            byControllers.add(new Item(change.id(), State.CHANGED, fields.byControllers()));
        }
        return Optional.of(new Item(change.id(), State.CHANGED, fields.drift()))
                .filter(item -> !item.edits().isEmpty());
    }
}
