package deploy.plan.check;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Canary;
import deploy.plan.Operation;
import deploy.plan.Operation.Refused;
import deploy.plan.Operation.RunHooks.Phase;
import deploy.plan.Operation.Write;
import deploy.plan.Plan;
import deploy.plan.PlanOptions;
import deploy.plan.Recreation;
import deploy.plan.canary.CanaryPlanner;
import deploy.plan.delete.DeletionGuard;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Checks a plan against the cluster: the server's dry run, and then the checks of Services, routes and pods. */
public record PlanChecker(RunContext context, PlanOptions options, DeletionGuard guard) {
    /** @param unchecked what could not be checked, and why */
    public record ReadOnlyResult(Plan plan, List<String> unchecked) {}

    /** Returns the plan with the server's answers, and with every fault and warning that was found. */
    public Plan check(Plan plan, int revision) {
        PlannedState state = state(plan);
        Checks checks = checks();
        Supplier<Map<ObjectId, String>> forwarding =
                Parallel.start(() -> new PortForwardAccess(context.cluster()).faults(plan));
        Supplier<List<CheckResult>> references = Parallel.start(() -> checks.missingReferences(state));
        DryRun dryRun = newDryRun(plan, state);
        Plan tried = dryRun.check();
        Plan checked =
                withResults(tried, Lists.concat(checks.all(state.admittedAs(dryRun.admitted())), references.get()));
        return withCanaryRights(CanaryPlanner.addTo(
                checked.withFaults(forwarding.get()), guard.id().name(), revision, context));
    }

    /** Any other refusal of a canary may be cured by what the run creates first. */
    private Plan withCanaryRights(Plan plan) {
        Map<ObjectId, String> faults = new LinkedHashMap<>();
        for (Canary canary : Lists.flatMap(plan.all(Operation.RunCanaries.class), Operation.RunCanaries::canaries)) {
            try {
                context.cluster().withoutRetry().withoutWarnings().dryRun().create(ApiResource.PODS, canary.pod());
            } catch (ApiException e) {
                if (e.isRbacDenied()) {
                    faults.put(
                            canary.pod().id(),
                            e.getMessage() + ". --canary needs create, get, list and delete on pods");
                }
            }
        }
        return plan.withFaults(faults);
    }

    /** Runs the dry run and adds the warnings of an outage. No other check may block a rollback. */
    public Plan dryRun(Plan plan) {
        PlannedState state = state(plan);
        DryRun dryRun = newDryRun(plan, state);
        Plan tried = dryRun.check();
        return withResults(tried, checks().warnings(state.admittedAs(dryRun.admitted())));
    }

    private DryRun newDryRun(Plan plan, PlannedState state) {
        KubeClient client = context.cluster().withoutRetryOn(ApiException::isWebhookDown);
        return new DryRun(client, new Recreation(context, guard), plan, state);
    }

    private Checks checks() {
        return new Checks(context.cluster().withoutRetry().withoutWarnings(), context.discovery());
    }

    /** Checks for an account that may only read. There is no dry run, since that needs the right to write. */
    public ReadOnlyResult checkReadOnly(Plan plan, int revision, boolean isRollback) {
        Set<ObjectId> unreadable = unreadable(plan);
        Map<ObjectId, String> faults = new LinkedHashMap<>(plan.faults());
        faults.keySet().removeAll(unreadable);
        List<Operation> operations = Lists.map(plan.operations(), each -> withoutCrdAnswers(each, unreadable));
        Plan local = new Plan(operations, plan.objects(), plan.ordering(), plan.remembered(), faults, plan.warnings());
        List<String> unchecked = new ArrayList<>(List.of(
                "This account may only read, so the comparison is local, and lacks the server's defaults.",
                "The upgrade may yet be refused: by validation, an immutable field, a quota, a policy or RBAC."));
        if (!unreadable.isEmpty()) {
            unchecked.add("This account may not read " + Words.some(unreadable) + ", where any change is not shown.");
        }
        PlannedState state = state(local);
        List<CheckResult> results = isRollback
                ? checks().warnings(state)
                : Lists.concat(checks().all(state), checks().missingReferences(state));
        Plan checked = withResults(local, results);
        return new ReadOnlyResult(
                isRollback ? checked : CanaryPlanner.addTo(checked, guard.id().name(), revision, context), unchecked);
    }

    /** The objects whose fault or refusal comes from the account not being allowed to read them. */
    private Set<ObjectId> unreadable(Plan plan) {
        List<KubeObject> declared =
                plan.objects().after().and(plan.objects().before().objects()).objects();
        List<KubeObject> faulty = Lists.filter(declared, each -> plan.faults().containsKey(each.id()));
        List<Write> refused = Lists.filter(plan.prerequisites(), Refused.class::isInstance);
        List<KubeObject> all =
                Lists.concat(faulty, Lists.map(refused, write -> write.change().desired()));
        return new LinkedHashSet<>(Lists.map(Lists.filter(all, this::isUnreadable), KubeObject::id));
    }

    /** The server refused the dry runs of crds/ to this account, so they are compared locally. */
    private static Operation withoutCrdAnswers(Operation operation, Set<ObjectId> unreadable) {
        if (!(operation instanceof Operation.InstallCrds crds)) {
            return operation;
        }
        List<ObjectChange> changes = Lists.map(crds.writes(), Write::change);
        return new Operation.InstallCrds(
                Lists.map(Lists.filter(changes, each -> !unreadable.contains(each.id())), Write::of));
    }

    private static Plan withResults(Plan tried, List<CheckResult> results) {
        Map<ObjectId, String> faults = new LinkedHashMap<>();
        List<String> warnings = new ArrayList<>();
        for (CheckResult result : results) {
            if (result.certain()) {
                faults.put(result.id(), result.message() + ". To apply it anyway, add --skip " + result.id());
            } else {
                warnings.add(result.id() + ": " + result.message());
            }
        }
        return tried.withFaults(faults).withWarnings(warnings);
    }

    /** Under --no-hooks, the user is taken to provide what the hooks would have made. */
    private PlannedState state(Plan plan) {
        List<KubeObject> postHooks =
                options.hooks() ? plan.hookObjects(Phase.POST) : plan.objects().hooks();
        return PlannedState.of(plan, postHooks, context.cluster());
    }

    private boolean isUnreadable(KubeObject object) {
        return ApiException.unlessForbidden(() -> context.discovery()
                        .find(object.apiVersion(), object.kind())
                        .flatMap(resource -> context.cluster().get(resource, object.id())))
                .isEmpty();
    }
}
