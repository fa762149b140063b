package deploy.cli;

import deploy.action.RunOptions;
import deploy.action.RunOptions.OnFailure;
import deploy.action.RunOptions.Waiting;
import deploy.action.Uninstall;
import deploy.action.Upgrade;
import deploy.helm.Helm;
import deploy.helm.HelmArgument;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.Throttle;
import deploy.kube.config.KubeOptions;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.policy.Scalars;
import deploy.policy.Tolerance;
import deploy.readiness.Rules;
import deploy.release.Revision;
import deploy.track.Tracker;
import deploy.util.DeployException;
import deploy.util.GoDuration;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What the flags mean. */
record Choices(Arguments arguments, Helm helm) {
    enum DryRun {
        NONE,
        CLIENT,
        SERVER
    }

    /** Zero when there is none. */
    Duration askedTimeout() {
        return arguments.value(Flag.TIMEOUT, GoDuration::parse).orElse(Tolerance.DEFAULT.timeout());
    }

    Duration timeout() {
        return askedTimeout().isZero() ? Tolerance.FOREVER : askedTimeout();
    }

    /** As in Helm, only an upgrade or a rollback trims the history. */
    int historyMax() {
        int usual = Flag.of(arguments.command()).contains(Flag.HISTORY_MAX) ? 10 : 0;
        return arguments.value(Flag.HISTORY_MAX, Scalars::integer).orElse(usual);
    }

    List<HelmArgument> forHelm() {
        return arguments.forHelm().stream()
                .filter(argument -> !argument.flag().equals(Flag.CONTENT_CACHE.longName()) || helm.major() > 3)
                .toList();
    }

    String output() {
        return arguments.oneOf(
                Flag.OUTPUT, "table", "table", "json", arguments.command() == Command.PLAN ? "markdown" : "yaml");
    }

    DryRun dryRun() {
        DryRun mode = arguments
                .value(Flag.DRY_RUN, text -> switch (text) {
                    case "client", "unset" -> DryRun.CLIENT;
                    case "server" -> DryRun.SERVER;
                    case "none" -> DryRun.NONE;
                    default -> bool(text, "client, server or none") ? DryRun.CLIENT : DryRun.NONE;
                })
                .orElse(DryRun.NONE);
        if (mode == DryRun.NONE && arguments.isOn(Flag.HIDE_SECRET) && arguments.command() != Command.PLAN) {
            throw new DeployException("hiding Kubernetes secrets requires a dry-run mode");
        }
        return mode;
    }

    RunOptions settings() {
        Waiting waiting = waiting();
        boolean legacy = arguments.text(Flag.WAIT).equals("legacy");
        Rules rules = new Rules(() -> waiting == Waiting.ASKED_FOR && (legacy || helm.major() == 3));
        return new RunOptions(
                waiting,
                arguments.isOn(Flag.WAIT_FOR_JOBS),
                !arguments.isOn(Flag.NO_HOOKS),
                onFailure(),
                arguments.isOn(Flag.FORCE),
                arguments.isOn(Flag.RECREATE_PODS),
                arguments.text(Flag.DESCRIPTION),
                policy(),
                new Tracker.Options(rules, arguments.isOn(Flag.LOGS), arguments.command() == Command.WAIT));
    }

    Upgrade.Options upgrade() {
        boolean upgradesByFlag = arguments.has(Flag.UPGRADE_CRDS) && arguments.isOn(Flag.UPGRADE_CRDS);
        if (upgradesByFlag && arguments.isOn(Flag.SKIP_CRDS)) {
            throw new DeployException("--skip-crds and --upgrade-crds contradict each other");
        }
        return new Upgrade.Options(
                entry(),
                arguments.isOn(Flag.REPLACE),
                arguments.isOn(Flag.CREATE_NAMESPACE),
                arguments.isOn(Flag.SKIP_CRDS),
                arguments.isOn(Flag.UPGRADE_CRDS),
                arguments.isOn(Flag.TAKE_OWNERSHIP),
                arguments.isOn(Flag.DIFF),
                labels());
    }

    Uninstall.Options uninstall() {
        String cascade = arguments.oneOf(Flag.CASCADE, "background", "background", "foreground", "orphan");
        return new Uninstall.Options(
                arguments.isOn(Flag.KEEP_HISTORY),
                arguments.isOn(Flag.IGNORE_NOT_FOUND),
                Cascade.valueOf(cascade.toUpperCase(Locale.ROOT)));
    }

    static KubeOptions connection(Arguments arguments) {
        List<String> groups = arguments.has(Flag.KUBE_AS_GROUP)
                ? arguments.all(Flag.KUBE_AS_GROUP)
                : Stream.of(arguments.text(Flag.KUBE_AS_GROUP).split(","))
                        .filter(group -> !group.isEmpty())
                        .toList();
        return new KubeOptions(
                arguments.text(Flag.KUBECONFIG),
                arguments.text(Flag.KUBE_CONTEXT),
                arguments.text(Flag.NAMESPACE),
                arguments.text(Flag.KUBE_APISERVER),
                arguments.text(Flag.KUBE_TOKEN),
                arguments.text(Flag.KUBE_CA_FILE),
                arguments.text(Flag.KUBE_AS_USER),
                groups,
                arguments.text(Flag.KUBE_TLS_SERVER_NAME),
                arguments.isOn(Flag.KUBE_INSECURE_SKIP_TLS_VERIFY));
    }

    Throttle throttle() {
        double perSecond = arguments
                .value(Flag.QPS, text -> {
                    if (!text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?")) {
                        throw new IllegalArgumentException("expected a number");
                    }
                    return Double.parseDouble(text);
                })
                .orElse(0.0);
        return new Throttle(
                perSecond, arguments.value(Flag.BURST_LIMIT, Scalars::integer).orElse(100));
    }

    /** The few settings of Helm's that ask for something we never do. */
    void warnOfNoEffect(Consumer<String> warn) {
        boolean clientSide = arguments
                        .oneOf(Flag.SERVER_SIDE, "auto", "true", "false", "auto")
                        .equals("false")
                || isTurnedOff(Flag.SERVER_SIDE_INSTALL);
        if (clientSide) {
            warn.accept("--server-side=false has no effect: deploy always applies server-side");
        }
        if (isTurnedOff(Flag.FORCE_CONFLICTS)) {
            warn.accept("--force-conflicts=false has no effect: the chart always wins, with a warning");
        }
        if (arguments.has(Flag.CONTENT_CACHE) && helm.major() == 3) {
            warn.accept("--content-cache has no effect with Helm 3");
        }
        if (arguments.has(Flag.VERBOSITY)) {
            warn.accept("-v has no effect: --debug shows each request to the cluster");
        }
    }

    private boolean isTurnedOff(Flag flag) {
        return arguments.has(flag) && !arguments.isOn(flag);
    }

    private Waiting waiting() {
        Waiting asked = arguments
                .value(Flag.WAIT, text -> switch (text) {
                    case "watcher", "legacy" -> Waiting.ASKED_FOR;
                    case "hookOnly" -> Waiting.NONE;
                    default ->
                        bool(text, "true, false, watcher, legacy or hookOnly") ? Waiting.ASKED_FOR : Waiting.NONE;
                })
                .orElse(Waiting.BY_DEFAULT);
        return arguments.isOn(Flag.ATOMIC) || arguments.command() == Command.WAIT ? Waiting.ASKED_FOR : asked;
    }

    private OnFailure onFailure() {
        if (arguments.isOn(Flag.ATOMIC)) {
            return OnFailure.ROLL_BACK;
        }
        return arguments.isOn(Flag.CLEANUP_ON_FAIL) ? OnFailure.CLEAN_UP : OnFailure.LEAVE;
    }

    private Upgrade.Entry entry() {
        if (arguments.command() == Command.INSTALL) {
            return Upgrade.Entry.INSTALL;
        }
        boolean mayInstall = arguments.command() == Command.PLAN || arguments.isOn(Flag.INSTALL);
        return mayInstall ? Upgrade.Entry.UPGRADE_OR_INSTALL : Upgrade.Entry.UPGRADE;
    }

    private Policy policy() {
        Tolerance usual = Tolerance.DEFAULT;
        Tolerance tolerance = new Tolerance(
                arguments
                        .value(Flag.ALLOWED_FAILURES, Tolerance::parseAllowance)
                        .orElse(usual.allowedFailures()),
                arguments.value(Flag.FAILURE_GRACE, GoDuration::parse).orElse(usual.failureGrace()),
                arguments.value(Flag.STABLE_FOR, GoDuration::parse).orElse(usual.stableFor()),
                timeout());
        String file = arguments.text(Flag.POLICY);
        try {
            return new Policy(
                    tolerance,
                    arguments.isOn(Flag.RECREATE_ON_IMMUTABLE),
                    file.isEmpty()
                            ? PolicyFile.NONE
                            : PolicyFile.parse(Yaml.read(Files.readAllBytes(Path.of(file)), file), file));
        } catch (IOException e) {
            throw new DeployException("cannot read the policy file " + file + ": "
                    + (e instanceof NoSuchFileException ? "no such file" : e.getMessage()));
        }
    }

    private Map<String, String> labels() {
        Map<String, String> labels = new LinkedHashMap<>();
        for (String list : arguments.all(Flag.LABELS)) {
            for (String pair : list.replace("\"", "").split(",")) {
                String[] parts = Arguments.parse(Flag.LABELS, pair, text -> {
                    if (!text.contains("=")) {
                        throw new IllegalArgumentException("must be formatted as key=value");
                    }
                    return text.split("=", 2);
                });
                if (Revision.SYSTEM_LABELS.contains(parts[0])) {
                    throw new DeployException("user supplied labels contains system reserved label name: " + parts[0]);
                }
                labels.put(parts[0], parts[1]);
            }
        }
        return labels;
    }

    private static boolean bool(String text, String expected) {
        try {
            return Scalars.bool(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected " + expected, e);
        }
    }
}
