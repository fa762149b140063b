package deploy.cli;

import deploy.action.Upgrade;
import deploy.cli.RunFlags.UpdateFlags;
import deploy.helm.HelmArgument.Use;
import deploy.report.Event.Outcome;
import deploy.report.PlanReport;
import deploy.util.DeployException;
import deploy.util.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        customSynopsis = "deploy plan NAME CHART [flags]",
        header = "Show what an upgrade or first install would do, and change nothing.")
final class PlanCommand extends ChartCommand {
    enum PlanOutput {
        TABLE,
        JSON,
        MARKDOWN
    }

    @Mixin
    final UpgradeFlags upgrade = new UpgradeFlags();

    @Mixin
    final UpdateFlags update = runFlags.update;

    @Option(names = "--detailed-exitcode", description = "Exit with 2 if there are changes")
    @Variable("DEPLOY_DETAILED_EXITCODE")
    boolean detailedExitcode;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table, json or markdown")
    @PassedToHelm(Use.PRINTING)
    PlanOutput output = PlanOutput.TABLE;

    @Override
    Success run(Invocation invocation) {
        requireOperands(2, 2);
        Upgrade action = action(invocation, chart.options(Upgrade.Entry.UPGRADE_OR_INSTALL, false, false));
        PlanReport plan = action.plan(false).plan();
        invocation.outputs().print(plan, output);
        if (!plan.refusals().isEmpty()) {
            throw new DeployException("the upgrade would be refused: " + Words.faults(plan.refusals()));
        }
        return new Success(
                Outcome.DRY_RUN, "", detailedExitcode && !plan.items().isEmpty() ? 2 : 0);
    }
}
