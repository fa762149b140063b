package deploy.cli;

import deploy.action.Upgrade;
import deploy.helm.HelmArgument.Use;
import deploy.plan.NamespacePlanner;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags of install, upgrade and plan that deploy carries out itself. */
final class ChartFlags {
    @Option(names = "--diff", description = "Show the plan before applying it")
    @Variable("DEPLOY_DIFF")
    boolean diff;

    @Option(names = "--upgrade-crds", description = "Apply the chart's crds/ where it differs from the cluster")
    @Variable("DEPLOY_UPGRADE_CRDS")
    boolean upgradeCrds;

    @Option(names = "--create-namespace", description = "Create the namespace when installing")
    boolean createNamespace;

    @Option(
            names = "--namespace-label",
            paramLabel = "KEY=VALUE",
            description = "A label for the namespace that --create-namespace creates; repeatable")
    @Variable("DEPLOY_NAMESPACE_LABEL")
    List<String> namespaceLabels = List.of();

    @Option(
            names = "--namespace-annotation",
            paramLabel = "KEY=VALUE",
            description = "An annotation for that namespace; repeatable")
    @Variable(value = "DEPLOY_NAMESPACE_ANNOTATION", isWhole = true)
    List<String> namespaceAnnotations = List.of();

    @Option(names = "--skip-crds", description = "Leave the chart's crds/ alone")
    boolean skipCrds;

    @Option(
            names = {"--atomic", "--rollback-on-failure"},
            description = "Undo a failure: roll back, or uninstall a first install")
    boolean atomic;

    @Option(
            names = "--canary",
            paramLabel = "DURATION",
            description = "First run one pod of each changed Deployment for this long, with no traffic")
    @Variable("DEPLOY_CANARY")
    Duration canary = Duration.ZERO;

    @Option(names = "--take-ownership", description = "Adopt objects that belong to no release, or to another")
    boolean takeOwnership;

    @Option(
            names = "--disable-openapi-validation",
            description = "Needed only before Kubernetes 1.25; later, an unknown field is dropped with a warning")
    @PassedToHelm(Use.TEMPLATES)
    boolean disableOpenapiValidation;

    @Option(
            names = {"-l", "--labels"},
            paramLabel = "KEY=VALUE,...",
            description = "Labels for the release's record")
    @PassedToHelm(Use.PRINTING)
    List<String> labels = List.of();

    @Option(names = "--hide-secret", description = "Leave Secrets out of a dry run's output")
    @PassedToHelm(Use.PRINTING)
    boolean hideSecret;

    @Option(names = "--hide-notes", description = "Do not print the chart's notes")
    @PassedToHelm(Use.PRINTING)
    boolean hideNotes;

    Upgrade.Options options(Upgrade.Entry entry, boolean replace, boolean skipUnchanged) {
        NamespacePlanner.Metadata metadata = new NamespacePlanner.Metadata(
                pairs("--namespace-label", splitAtCommas(namespaceLabels)),
                pairs("--namespace-annotation", namespaceAnnotations));
        return new Upgrade.Options(
                entry,
                replace,
                createNamespace,
                metadata,
                skipCrds,
                upgradeCrds,
                takeOwnership,
                diff,
                skipUnchanged,
                recordLabels());
    }

    private Map<String, String> recordLabels() {
        Map<String, String> parsed = pairs("--labels", splitAtCommas(labels));
        Lists.first(List.copyOf(parsed.keySet()), Revision.SYSTEM_LABELS::contains)
                .ifPresent(name -> {
                    throw new DeployException("user supplied labels contains system reserved label name: " + name);
                });
        return parsed;
    }

    private static List<String> splitAtCommas(List<String> lists) {
        return Lists.flatMap(lists, list -> List.of(list.replace("\"", "").split(",")));
    }

    private static Map<String, String> pairs(String flag, List<String> pairs) {
        Map<String, String> parsed = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw new DeployException(ParsedFlags.invalidArgument(flag, pair, "must be formatted as key=value"));
            }
            parsed.put(parts[0], parts[1]);
        }
        return parsed;
    }
}
