package deploy.action;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.DryRun.Checked;
import deploy.plan.DueHook;
import deploy.plan.Normaliser;
import deploy.plan.Plan;
import deploy.plan.check.Checks;
import deploy.plan.check.ConfigRestarts;
import deploy.plan.check.PodConfig;
import deploy.plan.fields.ObjectChange;
import deploy.release.Hook;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** All that is found out about a revision before its apply: what restarts, the server's dry run, and the checks. */
record Preflight(ReleaseSession session, PlannedRevision next, Consumer<String> warn) {
    /** @param restarted the workloads that roll for their settings, each with those settings */
    record Result(Checked checked, Map<ObjectId, List<ObjectId>> restarted) {}

    Preflight(ReleaseSession session, PlannedRevision next) {
        this(session, next, session.events()::warn);
    }

    /** @param prerequisites what will go in first, outside the plan: a namespace, crds/ */
    Checked beforeHooks(List<ObjectChange> prerequisites) {
        return beforeHooks(prerequisites, plan -> session.dryRun().check(plan, prerequisites, next.preHookObjects()));
    }

    /** @param trial stands in for the server's dry run */
    Checked beforeHooks(List<ObjectChange> prerequisites, Function<Plan, Checked> trial) {
        return check(next.plan(), prerequisites, next.preHookObjects(), trial).checked();
    }

    Result beforeApply(Plan plan) {
        return check(plan, List.of(), List.of(), last -> session.dryRun().check(last, List.of(), List.of()));
    }

    private Result check(
            Plan planned, List<ObjectChange> prerequisites, List<KubeObject> preHooks, Function<Plan, Checked> trial) {
        ConfigRestarts restarts = ConfigRestarts.of(
                planned,
                settingsOfHooks(),
                next.release().revision(),
                next.restore().stream()
                        .mapToInt(restore -> restore.source().number())
                        .findFirst());
        Plan plan = restarts.plan();
        // Nothing may block the way back.
        Supplier<Map<ObjectId, String>> checks = next.isRollback()
                ? Map::of
                : new Checks(session.context().cluster(), warn, this::isAwaited)
                        .start(
                                plan,
                                new Checks.Pending(
                                        prerequisites.stream()
                                                .map(ObjectChange::desired)
                                                .toList(),
                                        preHooks,
                                        laterHooks()));
        Checked dryRun = trial.apply(plan);
        Map<ObjectId, String> faults = new LinkedHashMap<>(dryRun.faults());
        checks.get().forEach(faults::putIfAbsent);
        if (faults.isEmpty()) {
            restarts.notes().forEach(warn);
        }
        return new Result(new Checked(dryRun.steps(), dryRun.deletions(), faults), restarts.restarted());
    }

    /** Under --no-hooks, what the hooks would have made is left to the user. */
    private List<KubeObject> laterHooks() {
        return session.options().hooks()
                ? objectsOf(next.hooks().post())
                : next.plan().removal().hooks();
    }

    private boolean isAwaited(ObjectChange change) {
        return session.options().waiting() != RunOptions.Waiting.NONE
                && (session.options().waitForJobs() || !change.id().is("Job"));
    }

    /** The hook may have replaced the live object by now, so the earlier content is taken from the records. */
    private List<PodConfig> settingsOfHooks() {
        return objectsOf(next.hooks().pre()).stream()
                .filter(object -> object.is("ConfigMap") || object.is("Secret"))
                .map(object -> new PodConfig(object, earlierDeclarations(object)))
                .toList();
    }

    private List<JsonNode> earlierDeclarations(KubeObject settings) {
        ApiResource kind = settings.is("Secret") ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS;
        return next.history().sinceLastGood().stream()
                .flatMap(revision -> revision.hooks().stream())
                .filter(hook -> isHookOf(settings, hook))
                .flatMap(hook -> hook.objects().stream())
                .<JsonNode>map(object ->
                        Normaliser.prepare(object, kind, settings.namespace()).json())
                .toList();
    }

    /** Each with its namespace. */
    private List<KubeObject> objectsOf(List<DueHook> hooks) {
        return next.plan().removal().hooks().stream()
                .filter(object -> hooks.stream().anyMatch(due -> isHookOf(object, due.hook())))
                .toList();
    }

    private static boolean isHookOf(KubeObject object, Hook hook) {
        return hook.kind().equals(object.kind()) && hook.name().equals(object.name());
    }
}
