package deploy.action;

import deploy.action.PlannedRevision.Hooks;
import deploy.graph.Reference;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.model.ObjectId;
import deploy.plan.DueHook;
import deploy.plan.DueHook.Mode;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.Ownership;
import deploy.release.RecoveryState.Stage;
import deploy.release.Release;
import deploy.release.Revision;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The run after a first install that failed. It is an upgrade, as in Helm, plus the install hooks that are still owed.
 *
 * @param tries the failed revisions, from the last one that --atomic removed
 */
record InstallRetry(List<Revision> tries) {
    private static final String PRE = "pre-install";
    private static final String POST = "post-install";

    static Optional<InstallRetry> after(History history) {
        List<Revision> failed = history.lastGood().isEmpty() ? history.unfinished() : List.of();
        int first = IntStream.range(0, failed.size())
                .filter(i -> failed.get(i).recoveryState().stage() == Stage.UNINSTALLED)
                .max()
                .orElse(0);
        return failed.isEmpty()
                ? Optional.empty()
                : Optional.of(new InstallRetry(failed.subList(first, failed.size())));
    }

    /** Helm would have no record now, and would install. */
    boolean followsRemoval() {
        return stages().get(0) == Stage.UNINSTALLED
                && stages().stream().skip(1).allMatch(stage -> stage == Stage.REFUSED);
    }

    /** Helm would have applied a refused install's other objects, and kept those of them that only an install renders. */
    boolean missesKeptObjects(Release asUpgrade) {
        Set<ObjectId> declared = Manifest.objects(asUpgrade.manifest()).stream()
                .map(KubeObject::id)
                .collect(Collectors.toSet());
        return stages().stream().allMatch(stage -> stage == Stage.REFUSED)
                && tries.get(0).declared().stream()
                        .anyMatch(object ->
                                Ownership.keepAnnotation(object).isPresent() && !declared.contains(object.id()));
    }

    /** Among which a made-up value is kept. Once a manifest has been applied, its Secrets are the templates' to keep. */
    List<KubeObject> objectsOfEarlierTries(Release release) {
        Stream<KubeObject> hooks = release.hooks().stream()
                .filter(hook -> followsRemoval() || !hook.runsOn("pre-upgrade", "post-upgrade"))
                .flatMap(hook -> hook.objects().stream());
        return Stream.concat(hooks, lacksObjects() ? Manifest.objects(release.manifest()).stream() : Stream.empty())
                .toList();
    }

    /** Templates may then refuse to render an upgrade, for want of what they look up. */
    boolean lacksObjects() {
        return !stages().contains(Stage.APPLIED);
    }

    /**
     * The rendered release with what its install hooks have achieved so far.
     *
     * @param asInstall is asked only if an owed hook is gone, as one is that the chart renders only on an install
     */
    Release withInstallHooks(Release rendered, Supplier<Release> asInstall) {
        Predicate<Hook> isCovered = earlier -> rendered.hooks().stream()
                .anyMatch(hook -> isSame(earlier, hook, rendered)
                        && (hook.runsOn(PRE, POST)
                                || (!followsRemoval() && hook.runsOn("pre-upgrade", "post-upgrade"))));
        List<Hook> latest = tries.get(tries.size() - 1).hooks();
        boolean lost = latest.stream()
                .anyMatch(hook -> hook.runsOn(PRE, POST) && !hook.hasSucceeded() && !isCovered.test(hook));
        Release complete = !lost
                ? rendered
                : rendered.withMoreHooks(asInstall.get().hooks().stream()
                        .filter(hook -> hook.runsOn(PRE, POST) && !isCovered.test(hook))
                        .map(InstallRetry::withInstallEventsOnly)
                        .toList());
        Release release = complete;
        for (Hook hook : complete.hooks()) {
            Optional<Hook> done =
                    earlierRuns(hook, complete).filter(Hook::hasSucceeded).findFirst();
            if (done.isPresent() && hook.runsOn(PRE, POST)) {
                release = release.withLastRun(hook, done.get().json().path("last_run"));
            }
        }
        return release;
    }

    /** @param release from {@link #withInstallHooks} */
    Hooks hooks(Release release, Policy policy) {
        Hooks helms = followsRemoval() ? Hooks.NONE : Hooks.of(ReleaseAction.UPGRADE, release, policy);
        // Helm would have applied what our dry run refused, so a pre-upgrade Job may count on the release being there.
        Map<Boolean, List<DueHook>> postponed = helms.pre().stream()
                .collect(Collectors.partitioningBy(due -> lacksObjects()
                        && stages().contains(Stage.REFUSED)
                        && due.hook().runsPods()
                        && !due.hook().runsOn(PRE)));
        List<DueHook> pre = postponed.getOrDefault(false, List.of());
        List<DueHook> post = Stream.concat(postponed.getOrDefault(true, List.of()).stream(), helms.post().stream())
                .toList();
        return new Hooks(
                DueHook.sorted(Stream.concat(pre.stream(), owed(PRE, release, pre, pre)), policy),
                DueHook.sorted(
                        Stream.concat(
                                post.stream(),
                                owed(
                                        POST,
                                        release,
                                        post,
                                        Stream.concat(pre.stream(), post.stream())
                                                .toList())),
                        policy));
    }

    /** @param alongside what runs in the same phase anyway; `running`, in this phase or an earlier one */
    private Stream<DueHook> owed(String event, Release release, List<DueHook> alongside, List<DueHook> running) {
        List<Hook> hooks =
                release.hooks().stream().filter(hook -> hook.runsOn(event)).toList();
        // A record has one outcome for each hook, and that of a hook on both events may be the first's.
        Predicate<Hook> done =
                hook -> hook.hasSucceeded() && !(event.equals(POST) && hook.runsOn(PRE) && hook.runsPods());
        List<DueHook> owed = hooks.stream()
                .filter(hook -> !done.test(hook) && !contains(hook.runsOn(PRE) ? alongside : running, hook))
                .map(hook -> new DueHook(hook, event, wasLeftUnfinished(hook, release, event) ? Mode.RESUME : Mode.RUN))
                .toList();
        Set<String> used = owed.stream()
                .flatMap(due -> due.hook().objects().stream())
                .flatMap(object -> Reference.in(object).stream())
                .map(reference -> reference.target().toString())
                .collect(Collectors.toSet());
        Predicate<Hook> mayBeCorrected = hook -> followsRemoval() || used.contains(hook.kind() + "/" + hook.name());
        Stream<DueHook> support = hooks.stream()
                .filter(hook -> done.test(hook) && !hook.runsPods() && !contains(alongside, hook))
                .filter(hook -> followsRemoval()
                        || owed.stream().anyMatch(due -> due.hook().runsPods()))
                .map(hook -> new DueHook(hook, event, mayBeCorrected.test(hook) ? Mode.UPDATE : Mode.ENSURE));
        return Stream.concat(owed.stream(), support);
    }

    private boolean wasLeftUnfinished(Hook hook, Release release, String event) {
        return !(event.equals(POST) && hook.runsOn(PRE))
                && earlierRuns(hook, release).anyMatch(Hook::hasStarted);
    }

    private static boolean contains(List<DueHook> hooks, Hook hook) {
        return hooks.stream().anyMatch(due -> due.hook().index() == hook.index());
    }

    private Stream<Hook> earlierRuns(Hook hook, Release release) {
        return tries.stream()
                .flatMap(revision -> revision.hooks().stream())
                .filter(earlier -> isSame(earlier, hook, release));
    }

    /** A name may end in the revision, a hash or the time, and so differ from one try to the next. */
    private static boolean isSame(Hook earlier, Hook hook, Release release) {
        boolean renamed = earlier.path().equals(hook.path())
                && stem(earlier).equals(stem(hook))
                && release.hooks().stream()
                        .noneMatch(other -> other.kind().equals(earlier.kind())
                                && other.name().equals(earlier.name()));
        boolean named = earlier.name().equals(hook.name())
                && (!hook.name().isEmpty() || earlier.path().equals(hook.path()));
        return earlier.kind().equals(hook.kind()) && (named || (renamed && hook.runsPods()));
    }

    private static String stem(Hook hook) {
        return hook.name().replaceFirst("-[^-]*$", "").replaceAll("[\\d-]", "");
    }

    private static JsonNode withInstallEventsOnly(Hook hook) {
        ObjectNode copy = (ObjectNode) hook.json().deepCopy();
        Stream.of(PRE, POST).filter(hook::runsOn).forEach(copy.putArray("events")::add);
        return copy;
    }

    private List<Stage> stages() {
        return tries.stream().map(revision -> revision.recoveryState().stage()).toList();
    }
}
