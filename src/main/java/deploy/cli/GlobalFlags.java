package deploy.cli;

import deploy.helm.HelmArgument.Use;
import picocli.CommandLine.Option;

/** The flags of every command that concern neither the cluster nor the release. */
final class GlobalFlags {
    enum ColorMode {
        AUTO,
        ALWAYS,
        NEVER
    }

    /** The launcher acts on this flag. It is declared for the help. */
    @Option(
            names = "--helm-binary",
            paramLabel = "FILE",
            description = "The Helm that renders (default: the first on PATH)")
    @Variable("DEPLOY_HELM_BINARY")
    String helmBinary = "";

    @Option(
            names = {"--color", "--colour"},
            paramLabel = "WHEN",
            description = "auto, always or never")
    @Variable("HELM_COLOR")
    ColorMode color = ColorMode.AUTO;

    @Option(names = "--debug", description = "Show each request to the cluster")
    @Variable("HELM_DEBUG")
    @PassedToHelm(Use.PRINTING)
    boolean debug;

    @Option(
            names = {"-v", "--v"},
            paramLabel = "LEVEL",
            description = "No effect, with a warning: use --debug")
    String verbosity = "";

    @Option(
            names = {"-h", "--help"},
            description = "Show this help")
    boolean help;

    @Option(names = "--registry-config", paramLabel = "FILE", description = "Helm's registry logins")
    @PassedToHelm(Use.SOURCE)
    String registryConfig = "";

    @Option(names = "--repository-config", paramLabel = "FILE", description = "Helm's list of repositories")
    @PassedToHelm(Use.SOURCE)
    String repositoryConfig = "";

    @Option(names = "--repository-cache", paramLabel = "FOLDER", description = "Helm's cache of repository indexes")
    @PassedToHelm(Use.SOURCE)
    String repositoryCache = "";

    @Option(names = "--content-cache", paramLabel = "FOLDER", description = "Helm 4's cache of charts")
    @PassedToHelm(Use.SOURCE)
    String contentCache = "";
}
