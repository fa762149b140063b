package deploy.cli;

import deploy.action.Upgrade;
import deploy.cli.RunFlags.UpdateFlags;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "upgrade",
        customSynopsis = "deploy upgrade NAME CHART [flags]",
        description = "deploy upgrade --install web ./chart -n shop --atomic --canary 1m --check service/web/orders",
        header = "Upgrade a release, and wait until it is ready or has failed.")
final class UpgradeCommand extends DeployCommand {
    @Mixin
    final UpgradeFlags upgrade = new UpgradeFlags();

    @Mixin
    final UpdateFlags update = runFlags.update;

    @Override
    Success run(Invocation invocation) {
        requireOperands(2, 2);
        Upgrade.Entry entry = upgrade.install ? Upgrade.Entry.UPGRADE_OR_INSTALL : Upgrade.Entry.UPGRADE;
        return deploy(invocation, chart.options(entry, false, upgrade.skipUnchanged));
    }
}
