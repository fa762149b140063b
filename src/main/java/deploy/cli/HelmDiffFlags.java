package deploy.cli;

import java.util.List;
import picocli.CommandLine.Option;

/** The flags of the helm-diff plugin that Helm's upgrade lacks. */
final class HelmDiffFlags {
    @Option(names = "--allow-unreleased", description = "Plan an install if the release does not exist")
    boolean allowUnreleased;

    @Option(names = "--include-tests", description = "Count a changed test hook as a change")
    boolean includeTests;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "json or structured, markdown, or simple for no fields; any other gives the text")
    String output = "";

    @Option(names = "--suppress", paramLabel = "KIND", description = "Show no fields of this kind; repeatable")
    List<String> suppress = List.of();

    @Option(
            names = {"-q", "--suppress-secrets"},
            description = "Do not show even the keys of a Secret")
    boolean suppressSecrets;

    @Option(
            names = "--suppress-output-line-regex",
            paramLabel = "REGEX",
            description = "Leave out the lines that match; they still count as changes")
    List<String> suppressLines = List.of();

    @Option(
            names = {"--show-secrets", "--show-secrets-decoded"},
            description = "No effect, with a warning")
    boolean showSecrets;

    @Option(
            names = {"-C", "--context"},
            paramLabel = "N",
            description = "No effect: a text has three lines of context")
    int context;

    @Option(
            names = {"-D", "--find-renames"},
            paramLabel = "FRACTION",
            description = "No effect: a renamed object is deleted and created, and is shown so")
    double findRenames;

    @Option(names = "--kube-version", paramLabel = "VERSION", description = "No effect: the cluster's own counts")
    String kubeVersion = "";

    @Option(
            names = {"-a", "--api-versions"},
            paramLabel = "VERSION",
            description = "No effect: the cluster's own count")
    List<String> apiVersions = List.of();

    @Option(
            names = "--dry-run",
            arity = "0..1",
            fallbackValue = "client",
            paramLabel = "client",
            description = "No effect: a plan always reads the cluster, and never writes")
    String dryRun = "";

    @Option(
            names = {"--three-way-merge", "--normalize-manifests", "--include-crds"},
            description = "Always on")
    boolean alwaysOn;

    @Option(
            names = {"--disable-validation", "--strip-trailing-cr"},
            description = "No effect")
    boolean noEffect;
}
