package deploy.cli;

import deploy.helm.HelmArgument.Use;
import picocli.CommandLine.Option;

/** The flags of upgrade and plan that install lacks. */
final class UpgradeFlags {
    @Option(
            names = {"-i", "--install"},
            description = "Install the release if it does not exist")
    boolean install;

    @Option(
            names = "--skip-unchanged",
            description = "If nothing would change, give the verdict, but make no revision and run no hook")
    @Variable("DEPLOY_SKIP_UNCHANGED")
    boolean skipUnchanged;

    @Option(names = "--reset-values", description = "Start from the chart's values")
    @PassedToHelm(Use.OLD_VALUES)
    boolean resetValues;

    @Option(names = "--reuse-values", description = "Start from the last revision's values")
    @PassedToHelm(Use.OLD_VALUES)
    boolean reuseValues;

    @Option(
            names = "--reset-then-reuse-values",
            description = "Start from the chart's values, then those last supplied")
    @PassedToHelm(Use.OLD_VALUES)
    boolean resetThenReuseValues;
}
