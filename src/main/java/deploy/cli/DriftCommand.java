package deploy.cli;

import deploy.action.Drift;
import deploy.cli.PlanFlags.PlanOutput;
import deploy.policy.Policy;
import deploy.release.ReleaseIndex;
import deploy.report.DriftReport;
import deploy.util.DeployException;
import deploy.util.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drift",
        customSynopsis = "deploy drift [NAME] [flags]",
        description = "deploy drift --all-namespaces --detailed-exitcode",
        header = "Show how the cluster differs from the last good revision, and who changed it.")
final class DriftCommand extends BaseCommand {
    @Mixin
    final RunFlags.PolicyFlag policy = runFlags.policy;

    @Mixin
    final PlanFlags flags = new PlanFlags();

    @Mixin
    final DetailFlag diffDetail = detail;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Compare the releases of every namespace")
    boolean allNamespaces;

    @Override
    boolean needsHelm() {
        return false;
    }

    @Override
    Success run(Invocation invocation) {
        requireOperands(0, 1);
        if (allNamespaces && !operands.isEmpty()) {
            throw new DeployException("-A compares every release, so it takes no release name");
        }
        detail.full |= flags.output == PlanOutput.JSON;
        ReleaseIndex index = invocation.index();
        Policy shared = runFlags.policy(namedRelease(), invocation);
        index.context().events().redactor().unmask(secret -> shared.of(secret).unmask());
        Drift drift = new Drift(index.context(), index, name -> runFlags.policy(name, invocation), detail.detail());
        DriftReport report = operands.isEmpty()
                ? drift.ofAllIn(allNamespaces ? "" : invocation.connection().namespace())
                : drift.of(invocation.id(operands.get(0)));
        invocation.outputs().print(report, flags.output);
        if (!report.failures().isEmpty()) {
            throw new DeployException("could not compare " + Words.faults(report.failures()));
        }
        return flags.success(report.hasDrift());
    }
}
