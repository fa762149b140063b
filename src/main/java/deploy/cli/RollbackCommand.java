package deploy.cli;

import deploy.action.Rollback;
import deploy.action.RunResult;
import deploy.cli.RunFlags.ApplyFlags;
import deploy.cli.RunFlags.OperationFlags;
import deploy.cli.RunFlags.PolicyFlag;
import deploy.cli.RunFlags.TrackingFlags;
import deploy.cli.RunFlags.UpdateFlags;
import deploy.cli.RunFlags.VerdictFlags;
import deploy.report.Event.Outcome;
import deploy.util.DeployException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rollback",
        customSynopsis = "deploy rollback NAME [REVISION] [flags]",
        description = "deploy rollback web -n shop --dry-run",
        header = "Restore a revision; by default the last good one before the latest.")
final class RollbackCommand extends BaseCommand {
    @Mixin
    final VerdictFlags verdict = runFlags.verdict;

    @Mixin
    final PolicyFlag policy = runFlags.policy;

    @Mixin
    final DetailFlag diffDetail = detail;

    @Mixin
    final TrackingFlags tracking = runFlags.tracking;

    @Mixin
    final CheckFlags checking = runFlags.checking;

    @Mixin
    final OperationFlags operation = runFlags.operation;

    @Mixin
    final ApplyFlags apply = runFlags.apply;

    @Mixin
    final UpdateFlags update = runFlags.update;

    @Mixin
    final ReportFlags reports = reportFlags;

    @Mixin
    final DryRunFlag dryRun = new DryRunFlag();

    @Option(names = "--diff", description = "Show the plan before applying it")
    @Variable("DEPLOY_DIFF")
    boolean diff;

    @Override
    Success run(Invocation invocation) {
        requireOperands(1, 2);
        int revision = operands.size() == 2 ? parseRevision(operands.get(1)) : 0;
        String name = operands.get(0);
        Rollback rollback = invocation.open(name).rollback();
        if (dryRun.isOn()) {
            rollback.dryRun(revision, dryRun.isOnServer());
            invocation.outputs().print(new HelmOutput(HelmText.ROLLED_BACK));
            return new Success(Outcome.DRY_RUN);
        }
        RunResult.Deployed deployed =
                invocation.requireDeployed(rollback.run(revision, diff, operation.breakLock), name);
        if (deployed.newRevision()) {
            invocation.outputs().print(new HelmOutput(HelmText.ROLLED_BACK));
        }
        return new Success(Outcome.DEPLOYED, deployed.state(), 0);
    }

    static int parseRevision(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new DeployException("could not convert revision to a number: \"" + text + "\"");
        }
        return Integer.parseInt(text);
    }
}
