package deploy.cli;

import deploy.cli.RunFlags.PolicyFlag;
import deploy.cli.RunFlags.TrackingFlags;
import deploy.cli.RunFlags.VerdictFlags;
import deploy.report.Event.Outcome;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "wait",
        customSynopsis = "deploy wait NAME [flags]",
        description = "deploy wait web -n shop --observe 1m",
        header = "Wait until a release that is already applied is ready or has failed, and change nothing.")
final class WaitCommand extends BaseCommand {
    @Mixin
    final VerdictFlags verdict = runFlags.verdict;

    @Mixin
    final PolicyFlag policy = runFlags.policy;

    @Mixin
    final TrackingFlags tracking = runFlags.tracking;

    @Mixin
    final CheckFlags checking = runFlags.checking;

    @Mixin
    final ReportFlags reports = reportFlags;

    @Override
    Success run(Invocation invocation) {
        requireOperands(1, 1);
        String name = operands.get(0);
        int revision = invocation.open(name).waitAction().run();
        invocation.outputs().print(new HelmOutput("Release \"" + name + "\" is ready at revision " + revision + ".\n"));
        return new Success(Outcome.DEPLOYED);
    }
}
