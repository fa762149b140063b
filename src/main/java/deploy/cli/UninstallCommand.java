package deploy.cli;

import deploy.action.Uninstall;
import deploy.cli.RunFlags.OperationFlags;
import deploy.cli.RunFlags.PolicyFlag;
import deploy.cli.RunFlags.VerdictFlags;
import deploy.kube.KubeClient.Cascade;
import deploy.model.ObjectId;
import deploy.release.ReleaseId;
import deploy.report.Event;
import deploy.report.Event.Outcome;
import deploy.report.Events;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "uninstall",
        aliases = {"delete", "del", "un"},
        customSynopsis = "deploy uninstall NAME... [flags]",
        description = "deploy uninstall web -n pr-42 --delete-data",
        header = "Remove releases.")
final class UninstallCommand extends BaseCommand {
    @Mixin
    final VerdictFlags verdict = runFlags.verdict;

    @Mixin
    final PolicyFlag policy = runFlags.policy;

    @Mixin
    final OperationFlags operation = runFlags.operation;

    @Mixin
    final ReportFlags reports = reportFlags;

    @Mixin
    final DryRunFlag dryRun = new DryRunFlag();

    @Option(names = "--cascade", paramLabel = "MODE", description = "background, foreground or orphan")
    Cascade cascade = Cascade.BACKGROUND;

    @Option(names = "--keep-history", description = "Keep the release's records")
    boolean keepHistory;

    @Option(names = "--ignore-not-found", description = "Succeed if there is no such release")
    boolean ignoreNotFound;

    @Override
    Success run(Invocation invocation) {
        requireOperands(1, Integer.MAX_VALUE);
        // One bad name stops the command before any release is removed.
        List<ReleaseId> releases = operands.stream().map(invocation::id).toList();
        Uninstall.Options options = new Uninstall.Options(keepHistory, ignoreNotFound, cascade);
        Outcome outcome = dryRun.isOn() ? Outcome.DRY_RUN : Outcome.UNINSTALLED;
        Events events = invocation.outputs().events();
        events.emit(new Event.ReleasesRequested(operands, releases.get(0).namespace()));
        for (ReleaseId release : releases) {

            Uninstall uninstall = invocation.open(release.name()).uninstall(options);
            List<ObjectId> kept = List.of();
            if (dryRun.isOn()) {
                uninstall.dryRun();
            } else {
                kept = uninstall.uninstall();
            }
            events.emit(new Event.ReleaseSucceeded(outcome));
            invocation.outputs().print(new HelmOutput(HelmText.uninstalled(release.name(), kept)));
        }
        return new Success(outcome);
    }
}
