package deploy.action;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.model.ObjectId;
import deploy.plan.DueHook;
import deploy.plan.DueHook.Mode;
import deploy.plan.DueHooks;
import deploy.policy.Policy;
import deploy.release.History;
import deploy.release.Hook;
import deploy.release.Ownership;
import deploy.release.RecoveryState.Stage;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.util.Lists;
import deploy.util.Pairing;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The run after a first install that failed. It runs the hooks that Helm would, plus the install hooks that have not
 * succeeded. A hook counts as the same only if its name and its content are.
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

    /** Whether --atomic has removed the release, so that Helm would have no record now and would install. */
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

    /** Whether no try has applied its manifest. Templates may then fail as an upgrade, for want of what they look up. */
    boolean lacksObjects() {
        return !stages().contains(Stage.APPLIED);
    }

    /**
     * The rendered release with all its install hooks, and with the earlier success of each that has had one.
     *
     * @param asInstall the chart rendered as an install, since some hooks exist, or have their content, only then
     */
    Release withInstallHooks(Release rendered, Supplier<Release> asInstall) {
        boolean allDone = Stream.concat(rendered.hooks().stream(), tries.get(tries.size() - 1).hooks().stream())
                .noneMatch(hook -> hook.runsOn(PRE, POST) && success(hook).isEmpty());
        List<Hook> install = allDone || followsRemoval()
                ? List.of()
                : Lists.filter(asInstall.get().hooks(), hook -> hook.runsOn(PRE, POST));
        List<Hook> runnable =
                Lists.filter(rendered.hooks(), hook -> hook.runsOn(PRE, POST, "pre-upgrade", "post-upgrade"));
        BiPredicate<Hook, Hook> sameTemplate =
                (one, other) -> one.kind().equals(other.kind()) && one.path().equals(other.path());
        IdentityHashMap<Hook, Hook> asRendered = Pairing.of(install, runnable, List.of(Hook::hasNameOf, sameTemplate));
        Release complete = rendered.withMoreHooks(install.stream()
                .filter(hook -> !asRendered.containsKey(hook))
                .map(InstallRetry::withInstallEventsOnly)
                .toList());
        Release release = complete;
        for (Hook hook : complete.hooks()) {
            Optional<Hook> done = Stream.concat(
                            Stream.of(hook), install.stream().filter(each -> hook.equals(asRendered.get(each))))
                    .flatMap(each -> success(each).stream())
                    .findFirst();
            if (done.isPresent() && hook.runsOn(PRE, POST)) {
                release = release.withLastRun(hook, done.get().json().path("last_run"));
            }
        }
        return release;
    }

    /** @param release from {@link #withInstallHooks} */
    DueHooks hooks(Release release, Policy policy) {
        DueHooks helms = followsRemoval() ? DueHooks.NONE : DueHooks.of("upgrade", release, policy);
        // Helm would have applied what our dry run refused, so a pre-upgrade Job may count on the release being there.
        Map<Boolean, List<DueHook>> postponed = helms.pre().stream()
                .collect(Collectors.partitioningBy(due -> lacksObjects()
                        && stages().contains(Stage.REFUSED)
                        && due.hook().runsPods()
                        && !due.hook().runsOn(PRE)));
        List<DueHook> pre = postponed.getOrDefault(false, List.of());
        List<DueHook> post = Lists.concat(postponed.getOrDefault(true, List.of()), helms.post());
        List<DueHook> both = Lists.concat(pre, post);
        return new DueHooks(
                DueHook.sorted(Stream.concat(pre.stream(), installHooks(PRE, release, pre, pre)), policy),
                DueHook.sorted(Stream.concat(post.stream(), installHooks(POST, release, post, both)), policy),
                List.of());
    }

    /** The install hooks that are not run again, because the same hook has succeeded. */
    static List<Hook> skipped(Release release, DueHooks due) {
        List<DueHook> running = Lists.concat(due.pre(), due.post());
        return Lists.filter(
                release.hooks(), hook -> hook.runsOn(PRE, POST) && hook.hasSucceeded() && !contains(running, hook));
    }

    /**
     * @param alongside the upgrade hooks of the same phase
     * @param running the upgrade hooks of this phase or an earlier one
     */
    private Stream<DueHook> installHooks(
            String event, Release release, List<DueHook> alongside, List<DueHook> running) {
        List<Hook> hooks = Lists.filter(release.hooks(), hook -> hook.runsOn(event));
        // A record has one outcome for each hook, and that of a hook on both events may be the first event's.
        Predicate<Hook> onBoth = hook -> event.equals(POST) && hook.runsOn(PRE);
        Predicate<Hook> done = hook -> hook.hasSucceeded() && !(onBoth.test(hook) && hook.runsPods());
        List<DueHook> due = new ArrayList<>();
        for (Hook hook : hooks) {
            if (!done.test(hook) && !contains(hook.runsOn(PRE) ? alongside : running, hook)) {
                boolean started =
                        !onBoth.test(hook) && earlierRuns(hook).stream().anyMatch(hook::hasContentOf);
                due.add(new DueHook(hook, event, started ? Mode.RESUME : Mode.RUN));
            }
        }
        // A hook Job that has yet to succeed may need a ConfigMap or a role that its delete policy has removed since.
        if (followsRemoval() || due.stream().anyMatch(owed -> owed.hook().runsPods())) {
            Lists.filter(hooks, hook -> done.test(hook) && !hook.runsPods() && !contains(alongside, hook))
                    .forEach(hook -> due.add(new DueHook(hook, event, Mode.ENSURE)));
        }
        return due.stream();
    }

    private static boolean contains(List<DueHook> hooks, Hook hook) {
        return hooks.stream().anyMatch(due -> due.hook().index() == hook.index());
    }

    /** A success does not count once a later try has run the hook of that name with another content. */
    private Optional<Hook> success(Hook hook) {
        List<Hook> runs = earlierRuns(hook);
        return runs.stream()
                .filter(earlier -> earlier.hasSucceeded() && earlier.hasContentOf(hook))
                .filter(earlier -> hook.runsPods() || runs.get(runs.size() - 1).hasContentOf(hook))
                .findFirst();
    }

    private List<Hook> earlierRuns(Hook hook) {
        return Lists.filter(hooksThatRan(), hook::hasNameOf);
    }

    /** Oldest first. */
    List<Hook> hooksThatRan() {
        return tries.stream()
                .flatMap(revision -> revision.hooks().stream())
                .filter(Hook::hasStarted)
                .toList();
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
