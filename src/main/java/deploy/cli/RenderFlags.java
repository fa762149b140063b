package deploy.cli;

import deploy.helm.HelmArgument.Use;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** The flags of install, upgrade and plan that only Helm acts on. Nothing here reads them, so they need no fields. */
final class RenderFlags {
    private final List<OptionSpec.Builder> flags = List.of(
            list(Use.VALUES, "-f --values", "FILE,...", "Values from files, URLs or - for standard input"),
            list(Use.VALUES, "--set", "KEY=VALUE,...", "Values"),
            list(Use.VALUES, "--set-string", "KEY=VALUE,...", "Values, as strings"),
            list(Use.VALUES, "--set-file", "KEY=FILE,...", "Values, from the content of files"),
            list(Use.VALUES, "--set-json", "KEY=JSON,...", "Values, as JSON"),
            list(Use.VALUES, "--set-literal", "KEY=VALUE", "One value, exactly as written"),
            text(Use.SOURCE, "--version", "RANGE", "The chart's version"),
            toggle(Use.SOURCE, "--devel", "Consider pre-release versions"),
            text(Use.SOURCE, "--repo", "URL", "The chart's repository"),
            text(Use.SOURCE, "--username", "NAME", "The repository's user"),
            text(Use.SOURCE, "--password", "TEXT", "The repository's password"),
            toggle(Use.SOURCE, "--pass-credentials", "Send the repository's credentials to every domain"),
            text(Use.SOURCE, "--ca-file", "FILE", "The repository's certificate authority"),
            text(Use.SOURCE, "--cert-file", "FILE", "A client certificate for the repository"),
            text(Use.SOURCE, "--key-file", "FILE", "The key of --cert-file"),
            toggle(Use.SOURCE, "--insecure-skip-tls-verify", "Do not check the repository's certificate"),
            toggle(Use.SOURCE, "--plain-http", "Reach the registry without TLS"),
            toggle(Use.SOURCE, "--verify", "Check the chart's signature"),
            text(Use.SOURCE, "--keyring", "FILE", "The public keys for --verify"),
            toggle(Use.DEPENDENCIES, "--dependency-update", "Fetch missing dependencies first"),
            toggle(Use.TEMPLATES, "--enable-dns", "Let templates look up names"),
            toggle(Use.TEMPLATES, "--render-subchart-notes", "Include subcharts' notes"),
            toggle(Use.TEMPLATES, "--skip-schema-validation", "Do not check values against the chart's schema"),
            text(
                    Use.POST_RENDERER,
                    "--post-renderer",
                    "NAME",
                    "A program, or a plugin of Helm 4, that rewrites the manifest"),
            list(Use.POST_RENDERER, "--post-renderer-args", "TEXT", "An argument for the post-renderer"));

    @Spec
    void addTo(CommandSpec mixin) {
        flags.forEach(flag -> mixin.addOption(flag.build()));
    }

    private static OptionSpec.Builder toggle(Use use, String names, String description) {
        return flag(use, names, description).type(boolean.class).initialValue(false);
    }

    private static OptionSpec.Builder text(Use use, String names, String label, String description) {
        return flag(use, names, description).paramLabel(label).type(String.class);
    }

    private static OptionSpec.Builder list(Use use, String names, String label, String description) {
        return text(use, names, label, description).type(List.class).initialValue(List.of());
    }

    private static OptionSpec.Builder flag(Use use, String names, String description) {
        return OptionSpec.builder(names.split(" ")).description(description).userObject(use);
    }
}
