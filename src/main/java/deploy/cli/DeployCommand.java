package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.action.NameInUseException;
import deploy.action.RunResult;
import deploy.action.Upgrade;
import deploy.helm.HelmArgument.Use;
import deploy.release.Release;
import deploy.report.Event.Outcome;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What install and upgrade share: the run, and Helm's text about it. */
abstract class DeployCommand extends ChartCommand {
    enum ReleaseFormat {
        TABLE,
        JSON,
        YAML
    }

    @Mixin
    final ReportFlags reports = reportFlags;

    @Mixin
    final DryRunFlag dryRun = new DryRunFlag();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table, json or yaml")
    @PassedToHelm(Use.PRINTING)
    ReleaseFormat output = ReleaseFormat.TABLE;

    Success deploy(Invocation invocation, Upgrade.Options options) {
        if (chart.hideSecret && !dryRun.isOn()) {
            throw new DeployException("hiding Kubernetes secrets requires a dry-run mode");
        }
        Outputs outputs = invocation.outputs();
        Upgrade upgrade = action(invocation, options);
        AtomicBoolean installs = new AtomicBoolean(options.entry() == Upgrade.Entry.INSTALL);
        errorPrefix = installs.get() ? "INSTALLATION FAILED: " : "UPGRADE FAILED: ";
        if (dryRun.isOn()) {
            outputs.print(new HelmOutput(
                    outputs.chartText(upgrade.dryRun(dryRun.isOnServer())), output == ReleaseFormat.JSON));
            return new Success(Outcome.DRY_RUN);
        }
        RunResult result;
        try {
            result = upgrade.run(absent -> {
                if (absent && options.entry() == Upgrade.Entry.UPGRADE_OR_INSTALL && !installs.getAndSet(true)) {
                    announceInstall(invocation);
                }
            });
        } catch (NameInUseException e) {
            throw invocation.helm().major() == 3 ? new DeployException("cannot re-use a name that is still in use") : e;
        }
        RunResult.Deployed deployed = invocation.requireDeployed(result, releaseName);
        Release release = deployed.release();
        String headline =
                deployed.newRevision() ? HelmText.upgraded(release.name()) : HelmText.unchanged(release.name());
        print(invocation, release, installs.get() ? "" : headline);
        return new Success(Outcome.DEPLOYED, deployed.state(), 0);
    }

    /** When Helm's upgrade turns into an install, its errors get no prefix. */
    private void announceInstall(Invocation invocation) {
        errorPrefix = "";
        if (output == ReleaseFormat.TABLE) {
            invocation.outputs().print(new HelmOutput(HelmText.installing(releaseName)));
        }
    }

    private void print(Invocation invocation, Release release, String headline) {
        Outputs outputs = invocation.outputs();
        switch (output) {
            case JSON -> outputs.print(new HelmOutput(new String(Json.bytes(release.json()), UTF_8) + "\n", true));
            case YAML -> outputs.print(new HelmOutput(Yaml.write(release.json())));
            case TABLE -> {
                String notes = chart.hideNotes ? "" : outputs.chartText(release.info("notes"));
                ZoneId zone = invocation.host().clock().getZone();
                String status = HelmText.status(release, invocation.helm().major(), notes, outputs.palette(), zone);
                outputs.print(new HelmOutput(headline + status));
            }
        }
    }
}
