package deploy.cli;

import deploy.helm.HelmArgument.Use;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of install, upgrade and plan that only Helm acts on. */
final class RenderFlags {
    @Option(
            names = {"-f", "--values"},
            paramLabel = "FILE,...",
            description = "Values from files, URLs or - for standard input")
    @PassedToHelm(Use.VALUES)
    List<String> values = List.of();

    @Option(names = "--set", paramLabel = "KEY=VALUE,...", description = "Values")
    @PassedToHelm(Use.VALUES)
    List<String> set = List.of();

    @Option(names = "--set-string", paramLabel = "KEY=VALUE,...", description = "Values, as strings")
    @PassedToHelm(Use.VALUES)
    List<String> setString = List.of();

    @Option(names = "--set-file", paramLabel = "KEY=FILE,...", description = "Values, from the content of files")
    @PassedToHelm(Use.VALUES)
    List<String> setFile = List.of();

    @Option(names = "--set-json", paramLabel = "KEY=JSON,...", description = "Values, as JSON")
    @PassedToHelm(Use.VALUES)
    List<String> setJson = List.of();

    @Option(names = "--set-literal", paramLabel = "KEY=VALUE", description = "One value, exactly as written")
    @PassedToHelm(Use.VALUES)
    List<String> setLiteral = List.of();

    @Option(names = "--version", paramLabel = "RANGE", description = "The chart's version")
    @PassedToHelm(Use.SOURCE)
    String version = "";

    @Option(names = "--devel", description = "Consider pre-release versions")
    @PassedToHelm(Use.SOURCE)
    boolean devel;

    @Option(names = "--repo", paramLabel = "URL", description = "The chart's repository")
    @PassedToHelm(Use.SOURCE)
    String repo = "";

    @Option(names = "--username", paramLabel = "NAME", description = "The repository's user")
    @PassedToHelm(Use.SOURCE)
    String username = "";

    @Option(names = "--password", paramLabel = "TEXT", description = "The repository's password")
    @PassedToHelm(Use.SOURCE)
    String password = "";

    @Option(names = "--pass-credentials", description = "Send the repository's credentials to every domain")
    @PassedToHelm(Use.SOURCE)
    boolean passCredentials;

    @Option(names = "--ca-file", paramLabel = "FILE", description = "The repository's certificate authority")
    @PassedToHelm(Use.SOURCE)
    String caFile = "";

    @Option(names = "--cert-file", paramLabel = "FILE", description = "A client certificate for the repository")
    @PassedToHelm(Use.SOURCE)
    String certFile = "";

    @Option(names = "--key-file", paramLabel = "FILE", description = "The key of --cert-file")
    @PassedToHelm(Use.SOURCE)
    String keyFile = "";

    @Option(names = "--insecure-skip-tls-verify", description = "Do not check the repository's certificate")
    @PassedToHelm(Use.SOURCE)
    boolean insecureSkipTlsVerify;

    @Option(names = "--plain-http", description = "Reach the registry without TLS")
    @PassedToHelm(Use.SOURCE)
    boolean plainHttp;

    @Option(names = "--verify", description = "Check the chart's signature")
    @PassedToHelm(Use.SOURCE)
    boolean verify;

    @Option(names = "--keyring", paramLabel = "FILE", description = "The public keys for --verify")
    @PassedToHelm(Use.SOURCE)
    String keyring = "";

    @Option(names = "--dependency-update", description = "Fetch missing dependencies first")
    @PassedToHelm(Use.DEPENDENCIES)
    boolean dependencyUpdate;

    @Option(names = "--enable-dns", description = "Let templates look up names")
    @PassedToHelm(Use.TEMPLATES)
    boolean enableDns;

    @Option(names = "--render-subchart-notes", description = "Include subcharts' notes")
    @PassedToHelm(Use.TEMPLATES)
    boolean renderSubchartNotes;

    @Option(names = "--skip-schema-validation", description = "Do not check values against the chart's schema")
    @PassedToHelm(Use.TEMPLATES)
    boolean skipSchemaValidation;

    @Option(
            names = "--post-renderer",
            paramLabel = "NAME",
            description = "A program (Helm 3) or plugin (Helm 4) that rewrites the manifest")
    @PassedToHelm(Use.POST_RENDERER)
    String postRenderer = "";

    @Option(names = "--post-renderer-args", paramLabel = "TEXT", description = "An argument for the post-renderer")
    @PassedToHelm(Use.POST_RENDERER)
    List<String> postRendererArgs = List.of();
}
