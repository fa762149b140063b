package deploy.cli;

import deploy.action.Upgrade;
import deploy.cli.RunFlags.ApplyFlags;
import deploy.cli.RunFlags.OperationFlags;
import deploy.cli.RunFlags.PolicyFlag;
import deploy.cli.RunFlags.TrackingFlags;
import deploy.cli.RunFlags.VerdictFlags;
import deploy.helm.Renderer;
import deploy.util.DeployException;
import picocli.CommandLine.Mixin;

/** What the commands that take a chart share: install, upgrade and plan. */
abstract class ChartCommand extends BaseCommand {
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
    final ChartFlags chart = new ChartFlags();

    @Mixin
    final RenderFlags render = new RenderFlags();

    /** Empty until the release has been opened. */
    String releaseName = "";

    /** The chart is the last operand. Without a name before it, Helm makes one up. */
    Upgrade action(Invocation invocation, Upgrade.Options options) {
        // DEPLOY_UPGRADE_CRDS may be set for a whole pipeline, so only the flag contradicts.
        if (chart.skipCrds && chart.upgradeCrds && invocation.flags().has("--upgrade-crds")) {
            throw new DeployException("--skip-crds and --upgrade-crds contradict each other");
        }
        Renderer renderer = invocation.renderer(operands.get(operands.size() - 1));
        String name = operands.size() == 2 ? operands.get(0) : renderer.generateName();
        Upgrade upgrade = invocation.open(name).upgrade(options, renderer);
        releaseName = name;
        return upgrade;
    }

    @Override
    String namedRelease() {
        return operands.size() == 2 ? operands.get(0) : "";
    }
}
