package deploy.cli;

import deploy.action.RunOptions;
import deploy.action.RunOptions.OnFailure;
import deploy.argo.RolloutRule;
import deploy.helm.Helm;
import deploy.helm.HelmArgument.Use;
import deploy.plan.PlanOptions;
import deploy.plan.PlanOptions.Waiting;
import deploy.plan.fields.WriteMode;
import deploy.policy.CheckOptions;
import deploy.policy.Match;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.policy.Skips;
import deploy.policy.Tolerance;
import deploy.readiness.WorkloadRule;
import deploy.readiness.custom.CustomResources;
import deploy.readiness.custom.GroupKind;
import deploy.readiness.custom.RuleFile;
import deploy.track.Rules;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.yaml.Yaml;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The flags that become {@link RunOptions}, grouped by the commands that take them. A command mixes in the groups that
 * it takes, and the other groups keep their defaults.
 */
final class RunFlags {
    enum WaitMode {
        DEFAULT,
        WATCHER,
        LEGACY,
        HOOK_ONLY
    }

    enum ServerSideMode {
        TRUE,
        FALSE,
        AUTO
    }

    /** A type of its own, since the flag also takes "unlimited". */
    record Allowance(int exits) {}

    final VerdictFlags verdict = new VerdictFlags();
    final TrackingFlags tracking = new TrackingFlags();
    final CheckFlags checking = new CheckFlags();
    final OperationFlags operation = new OperationFlags();
    final ApplyFlags apply = new ApplyFlags();
    final UpdateFlags update = new UpdateFlags();
    final PolicyFlag policy = new PolicyFlag();

    /** The policy and rules files by name. Each is read once, since it may be a pipe, and a saved plan brings its own. */
    final Map<String, byte[]> files = new ConcurrentHashMap<>();

    private @Nullable PolicyFile policyFile;

    static final class PolicyFlag {
        @Option(names = "--policy", paramLabel = "FILE", description = "Policy and order by kind, name or chart")
        @Variable("DEPLOY_POLICY")
        String file = "";
    }

    /** Every command that waits. */
    static final class VerdictFlags {
        @Option(
                names = "--allowed-failures",
                paramLabel = "N",
                description = "Exits that a pod may have before it fails the release, or unlimited (default 3)")
        @Variable("DEPLOY_ALLOWED_FAILURES")
        Allowance allowedFailures = new Allowance(Tolerance.DEFAULT.allowedFailures());

        @Option(
                names = "--failure-grace",
                paramLabel = "DURATION",
                description =
                        "How long a missing image or Secret, or refused pods, may stand (default 30s; 2m for a new workload's Secret)")
        @Variable("DEPLOY_FAILURE_GRACE")
        @Nullable
        Duration failureGrace;

        @Option(
                names = "--stable-for",
                paramLabel = "DURATION",
                description = "How long a container without a probe must stay up (default 5s)")
        @Variable("DEPLOY_STABLE_FOR")
        Duration stableFor = Tolerance.DEFAULT.stableFor();

        @Option(names = "--hide-logs", description = "Show no pod's log, in the output or in reports")
        @Variable("DEPLOY_HIDE_LOGS")
        boolean hideLogs;

        @Option(
                names = "--timeout",
                paramLabel = "DURATION",
                description = "The limit for each wait and each hook; 0 for none (default 5m)")
        Duration timeout = Tolerance.DEFAULT.timeout();
    }

    /** Every command but uninstall. */
    static final class TrackingFlags {
        @Option(names = "--logs", description = "Show the logs of new pods, besides those of hooks and awaited Jobs")
        @Variable("DEPLOY_LOGS")
        boolean logs;

        @Option(
                names = "--rules",
                paramLabel = "FILE",
                description = "Readiness rules for custom resources; repeatable")
        @Variable("DEPLOY_RULES")
        List<String> rules = List.of();

        @Option(names = "--wait-for-jobs", description = "Wait for Jobs too")
        boolean waitForJobs;

        @Option(
                names = "--require-ready",
                description = "Every replica, listener and custom resource must be ready, changed or not")
        @Variable("DEPLOY_REQUIRE_READY")
        boolean requireReady;

        @Option(
                names = "--test",
                description = "Once the release is ready, run the chart's tests as part of the verdict")
        @Variable("DEPLOY_TEST")
        boolean test;

        @Option(
                names = "--observe",
                paramLabel = "DURATION",
                description = "Once the release is ready, every workload must stay ready for this long")
        @Variable("DEPLOY_OBSERVE")
        Duration observe = Duration.ZERO;

        @Option(
                names = "--stall-timeout",
                paramLabel = "DURATION",
                description = "Fail a rollout or hook that makes no progress for this long")
        @Variable("DEPLOY_STALL_TIMEOUT")
        Duration stallTimeout = Duration.ZERO;

        @Option(
                names = "--skip",
                paramLabel = "KIND/NAME",
                description = "Apply this object, but leave it out of the verdict; repeatable")
        @Variable("DEPLOY_SKIP")
        List<Match> skip = List.of();
    }

    /** Every command but wait. */
    static final class OperationFlags {
        @Option(
                names = "--break-lock",
                description =
                        "Take over at once from a pending revision that Helm left; a rollback also stops a live run")
        @Variable("DEPLOY_BREAK_LOCK")
        boolean breakLock;

        @Option(
                names = "--wait",
                arity = "0..1",
                fallbackValue = "true",
                paramLabel = "true",
                description =
                        "true, watcher or legacy: wait before the post hooks, or until uninstalled objects are gone; false or hookOnly: do not wait")
        WaitMode wait = WaitMode.DEFAULT;

        @Option(
                names = "--delete-data",
                description =
                        "Also delete what holds data, and a CRD or Namespace with others' objects in it; on uninstall, StatefulSets' PVCs and hooks' objects too")
        @Variable("DEPLOY_DELETE_DATA")
        boolean deleteData;

        @Option(names = "--no-hooks", description = "Do not run hooks")
        boolean noHooks;

        @Option(names = "--description", paramLabel = "TEXT", description = "The revision's description")
        @PassedToHelm(Use.PRINTING)
        String description = "";
    }

    /** Install, upgrade, rollback and plan. */
    static final class ApplyFlags {
        @Option(
                names = "--recreate-on-immutable",
                description = "Delete and create an object whose change is refused as immutable")
        @Variable("DEPLOY_RECREATE_ON_IMMUTABLE")
        boolean recreateOnImmutable;

        @Option(
                names = "--restart-on-config-change",
                description = "Roll the workloads whose ConfigMaps or Secrets change")
        @Variable("DEPLOY_RESTART_ON_CONFIG_CHANGE")
        boolean restartOnConfigChange;

        @Option(
                names = {"--force", "--force-replace"},
                description = "Replace objects instead of patching them")
        boolean force;

        @Option(names = "--force-conflicts", description = "On by default; =false refuses to overwrite a person's edit")
        boolean forceConflicts = true;
    }

    /** Upgrade, rollback and plan. */
    static final class UpdateFlags {
        @Option(names = "--cleanup-on-fail", description = "On failure, delete what this run created")
        boolean cleanupOnFail;

        @Option(
                names = "--server-side",
                paramLabel = "MODE",
                description = "true, false or auto; objects are always patched, as in Helm 3")
        ServerSideMode serverSide = ServerSideMode.AUTO;

        @Option(names = "--recreate-pods", description = "Delete the pods of existing workloads after applying")
        boolean recreatePods;

        @Option(names = "--history-max", paramLabel = "N", description = "Revisions to keep; 0 for all (default 10)")
        @Variable("HELM_MAX_HISTORY")
        int historyMax = 10;
    }

    Duration timeout() {
        return verdict.timeout.isZero() ? Tolerance.FOREVER : verdict.timeout;
    }

    RunOptions options(Invocation invocation, String release) {
        // Undoing a failure implies waiting for it.
        boolean atomic = invocation.command() instanceof ChartCommand command && command.chart.atomic;
        boolean onlyWaits = invocation.command() instanceof WaitCommand;
        Helm helm = invocation.helm();
        Policy policy = policy(release, invocation);
        // An uninstall shares the policy file, and has no use for its checks.
        CheckOptions checks = invocation.command() instanceof UninstallCommand
                ? CheckOptions.NONE
                : checking.checks(policy.file(), invocation);
        Waiting waiting = atomic || onlyWaits
                ? Waiting.ASKED_FOR
                : switch (operation.wait) {
                    case DEFAULT -> Waiting.BY_DEFAULT;
                    case WATCHER, LEGACY -> Waiting.ASKED_FOR;
                    case HOOK_ONLY ->
                        tracking.test || !checks.all().isEmpty() || !tracking.observe.isZero()
                                ? Waiting.BY_DEFAULT
                                : Waiting.NONE;
                };
        OnFailure unlessAtomic = update.cleanupOnFail ? OnFailure.CLEAN_UP : OnFailure.LEAVE;
        Map<GroupKind, WorkloadRule> customWorkloads = Map.of(RolloutRule.KIND, new RolloutRule());
        Rules rules = new Rules(
                () -> waiting == Waiting.ASKED_FOR && (operation.wait == WaitMode.LEGACY || helm.major() == 3),
                new CustomResources(tracking.rules.stream()
                        .map(file -> read("rules", file, in -> RuleFile.read(in, file, customWorkloads.keySet())))
                        .toList()),
                customWorkloads);
        WriteMode writing = new WriteMode(apply.force, !apply.forceConflicts);
        return new RunOptions(
                new PlanOptions(
                        waiting, tracking.waitForJobs, !operation.noHooks, update.recreatePods, writing, checks),
                tracking.test,
                atomic ? OnFailure.ROLL_BACK : unlessAtomic,
                operation.description,
                policy,
                new Tracker.Options(rules, tracking.logs, onlyWaits));
    }

    /** A policy file or a skip that comes from a variable is shared by a whole pipeline, so it may be about other releases. */
    Policy policy(String release, Invocation invocation) {
        ParsedFlags flags = invocation.flags();
        Tolerance tolerance = new Tolerance(
                verdict.allowedFailures.exits(),
                Objects.requireNonNullElse(verdict.failureGrace, Tolerance.DEFAULT.failureGrace()),
                Objects.requireNonNullElse(verdict.failureGrace, Tolerance.DEFAULT.firstGrace()),
                verdict.stableFor,
                timeout(),
                tracking.stallTimeout,
                tracking.observe,
                invocation.command() instanceof ChartCommand command ? command.chart.canary : Duration.ZERO,
                tracking.requireReady);
        return new Policy(
                tolerance,
                new Policy.Switches(
                        apply.recreateOnImmutable, apply.restartOnConfigChange, operation.deleteData, verdict.hideLogs),
                policyFile().forRelease(release, !flags.has("--policy")),
                new Skips(tracking.skip, !flags.has("--skip")));
    }

    private PolicyFile policyFile() {
        if (policyFile == null) {
            String file = policy.file;
            policyFile = file.isEmpty()
                    ? PolicyFile.NONE
                    : read("policy", file, in -> PolicyFile.parse(Yaml.read(in, file), file));
        }
        return policyFile;
    }

    private <T> T read(String what, String file, Function<InputStream, T> parse) {
        return parse.apply(new ByteArrayInputStream(files.computeIfAbsent(file, name -> bytes(what, name))));
    }

    private static byte[] bytes(String what, String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return Yaml.bytes(in, file);
        } catch (IOException e) {
            throw new DeployException("cannot read the " + what + " file " + file + ": "
                    + (e instanceof NoSuchFileException ? "no such file" : e.getMessage()));
        }
    }
}
