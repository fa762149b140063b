package deploy.plan.check;

import deploy.kube.ApiException;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.Operation.Refused;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.PlanOptions;
import deploy.plan.Recreation;
import deploy.plan.delete.DeletionGuard;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks a plan against the cluster: the server's dry run, and beside it the checks of Services, routes and pods. */
public record PlanChecker(RunContext context, PlanOptions options, DeletionGuard guard) {
    /** @param unchecked what could not be checked, and why */
    public record ReadOnlyResult(Plan plan, List<String> unchecked) {}

    /** Returns the plan with the server's answers, and with every fault and warning that was found. */
    public Plan check(Plan plan) {
        PlannedState state = state(plan);
        return withChecks(state, () -> dryRun(plan, state));
    }

    /** Only the dry run, for a rollback or an uninstall, which no check of ours may block. */
    public Plan dryRun(Plan plan) {
        return dryRun(plan, state(plan));
    }

    private Plan dryRun(Plan plan, PlannedState state) {
        return new DryRun(
                        context.cluster().withoutRetryOn(ApiException::isWebhookDown),
                        new Recreation(context, guard),
                        plan,
                        state)
                .check();
    }

    /** For an account that may only read. A dry run needs the rights of the write, so there is none. */
    public ReadOnlyResult checkReadOnly(Plan plan, boolean isRollback) {
        Set<ObjectId> unreadable = Stream.concat(
                        plan.objects().after().and(plan.objects().before().objects()).objects().stream()
                                .filter(object -> plan.faults().containsKey(object.id())),
                        plan.prerequisites().stream()
                                .filter(Refused.class::isInstance)
                                .map(write -> write.change().desired()))
                .filter(this::isUnreadable)
                .map(KubeObject::id)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Map<ObjectId, String> faults = new LinkedHashMap<>(plan.faults());
        faults.keySet().removeAll(unreadable);
        List<Operation> operations = plan.operations().stream()
                .map(operation -> operation instanceof Operation.InstallCrds crds
                        ? new Operation.InstallCrds(crds.writes().stream()
                                .map(Write::change)
                                .filter(change -> !unreadable.contains(change.id()))
                                .map(Write::of)
                                .toList())
                        : operation)
                .toList();
        Plan local = new Plan(operations, plan.objects(), plan.ordering(), plan.remembered(), faults, plan.warnings());
        List<String> unchecked = new ArrayList<>(List.of(
                "This account may only read, so the comparison is local, and lacks the server's defaults.",
                "The upgrade may yet be refused: by validation, an immutable field, a quota, a policy or RBAC."));
        if (!unreadable.isEmpty()) {
            unchecked.add("This account may not read " + Words.some(unreadable) + ", where any change is not shown.");
        }
        return new ReadOnlyResult(isRollback ? local : withChecks(state(local), () -> local), unchecked);
    }

    private Plan withChecks(PlannedState state, Supplier<Plan> trial) {
        Supplier<List<CheckResult>> checks = Parallel.start(
                () -> new Checks(context.cluster().withoutRetry().withoutWarnings(), options).run(state));
        Plan tried = trial.get();
        Map<ObjectId, String> faults = new LinkedHashMap<>();
        List<String> warnings = new ArrayList<>();
        for (CheckResult result : checks.get()) {
            if (result.certain()) {
                faults.put(result.id(), result.message());
            } else {
                warnings.add(result.id() + ": " + result.message());
            }
        }
        return tried.withFaults(faults).withWarnings(warnings);
    }

    /** Under --no-hooks, the user is taken to provide what the hooks would have made. */
    private PlannedState state(Plan plan) {
        return PlannedState.of(
                plan,
                options.hooks() ? plan.hookObjects(Phase.POST) : plan.objects().hooks(),
                context.cluster());
    }

    private boolean isUnreadable(KubeObject object) {
        return ApiException.unlessForbidden(() -> context.discovery()
                        .find(object.apiVersion(), object.kind())
                        .flatMap(resource -> context.cluster().get(resource, object.id())))
                .isEmpty();
    }
}
