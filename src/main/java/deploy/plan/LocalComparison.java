package deploy.plan;

import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DryRun.Checked;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.fields.ObjectChange;
import deploy.plan.fields.ObjectWriter;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Stands in for the {@link DryRun} where the account may only read: a dry run needs the rights of the write. */
public final class LocalComparison {
    private final RunContext context;
    private final ObjectWriter writer;
    private final DeletionGuard gate;
    private final List<Step> prerequisites;
    private final Set<ObjectId> unreadable = new LinkedHashSet<>();

    public LocalComparison(RunContext context, ObjectWriter writer, DeletionGuard gate, List<Step> prerequisites) {
        this.context = context;
        this.writer = writer;
        this.gate = gate;
        this.prerequisites = prerequisites;
    }

    /** @param checks makes the other checks around a trial of the plan */
    public Comparison around(Function<Function<Plan, Checked>, Checked> checks) {
        Checked checked = checks.apply(this::trial);
        List<String> unchecked = new ArrayList<>(List.of(
                "This account may only read, so the comparison is local, and lacks the server's defaults.",
                "The upgrade may yet be refused: by validation, an immutable field, a quota, a policy or RBAC."));
        if (!unreadable.isEmpty()) {
            unchecked.add("This account may not read " + Words.some(unreadable) + ", where any change is not shown.");
        }
        List<Step> first = prerequisites.stream()
                .map(Step::change)
                .filter(change -> !unreadable.contains(change.id()))
                .map(this::step)
                .toList();
        return new Comparison(checked, first, true, unchecked);
    }

    private Checked trial(Plan plan) {
        Stream<KubeObject> faulty = Stream.concat(plan.removal().staying().stream(), plan.removal().former().stream())
                .filter(object -> plan.faults().containsKey(object.id()));
        Stream<KubeObject> refused = prerequisites.stream()
                .filter(Step.Refused.class::isInstance)
                .map(step -> step.change().desired());
        Stream.concat(faulty, refused).filter(this::isUnreadable).forEach(object -> unreadable.add(object.id()));
        Map<ObjectId, String> faults = new LinkedHashMap<>(plan.faults());
        faults.keySet().removeAll(unreadable);
        return new Checked(
                plan.changes().stream().map(this::step).toList(),
                gate.review(plan.removal(), KubeClient.Cascade.BACKGROUND),
                faults);
    }

    private Step step(ObjectChange change) {
        return change.live().filter(KubeObject::isTerminating).isPresent()
                ? new Step.Recreate(change, "the old one is still being deleted")
                : new Step.Write(change, writer.decide(change).target());
    }

    private boolean isUnreadable(KubeObject object) {
        try {
            context.discovery()
                    .find(object.apiVersion(), object.kind())
                    .ifPresent(resource -> context.cluster().get(resource, object.namespace(), object.name()));
            return false;
        } catch (ApiException e) {
            return e.isForbidden();
        }
    }
}
