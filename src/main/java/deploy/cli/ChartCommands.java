package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.action.NameInUseException;
import deploy.action.RunOptions;
import deploy.action.RunResult;
import deploy.action.Upgrade;
import deploy.cli.Choices.DryRun;
import deploy.helm.Renderer;
import deploy.release.Release;
import deploy.report.Event.Outcome;
import deploy.report.PlanReport;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Words;
import deploy.yaml.Yaml;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** The commands that take a chart: from their operands to the action, and back to Helm's text. */
record ChartCommands(Invocation invocation, Host host, Choices choices, Outputs outputs) {
    Success deploy() {
        String format = choices.output();
        DryRun dryRun = choices.dryRun();
        Upgrade upgrade = action();
        invocation.prefixErrorsWith(isInstall() ? "INSTALLATION FAILED: " : "UPGRADE FAILED: ");
        if (dryRun != DryRun.NONE) {
            outputs.printData(outputs.foreign(upgrade.dryRun(dryRun == DryRun.SERVER)), format.equals("json"));
            return new Success(Outcome.DRY_RUN);
        }
        AtomicBoolean installs = new AtomicBoolean(isInstall());
        Release release = invocation
                .deployed(run(upgrade, absent -> {
                    if (absent && choices.arguments().isOn(Flag.INSTALL) && !installs.getAndSet(true)) {
                        announceInstall(format);
                    }
                }))
                .release();
        switch (format) {
            case "json" -> outputs.printData(new String(Json.bytes(release.json()), UTF_8) + "\n", true);
            case "yaml" -> outputs.printData(Yaml.write(release.json()), false);
            default -> outputs.printText((installs.get() ? "" : HelmText.upgraded(release.name())) + status(release));
        }
        return new Success(Outcome.DEPLOYED);
    }

    private RunResult run(Upgrade upgrade, Consumer<Boolean> absent) {
        try {
            return upgrade.run(absent);
        } catch (NameInUseException e) {
            throw choices.helm().major() == 3 ? new DeployException("cannot re-use a name that is still in use") : e;
        }
    }

    Success plan() {
        String format = choices.output();
        PlanReport plan = action().plan();
        switch (format) {
            case "json" -> outputs.printData(plan.json(), true);
            case "markdown" -> outputs.printText(plan.markdown());
            default -> outputs.printText(plan.text(outputs.palette()));
        }
        if (!plan.refusals().isEmpty()) {
            throw new DeployException("the upgrade would be refused: " + Words.faults(plan.refusals()));
        }
        boolean signalsChanges = choices.arguments().isOn(Flag.DETAILED_EXITCODE)
                && !plan.items().isEmpty();
        return new Success(Outcome.DRY_RUN, "", signalsChanges ? 2 : 0);
    }

    private Upgrade action() {
        Arguments arguments = choices.arguments();
        boolean named = !arguments.isOn(Flag.GENERATE_NAME)
                && arguments.text(Flag.NAME_TEMPLATE).isEmpty();
        int given = arguments.operands().size();
        if (isInstall() && named && given == 1) {
            throw new DeployException("must either provide a name or specify --generate-name");
        }
        if (!named && given == 2) {
            String flag = arguments.isOn(Flag.GENERATE_NAME) ? "--generate-name" : "--name-template";
            throw new DeployException("cannot set " + flag + " and also specify a name");
        }
        int expected = named ? 2 : 1;
        List<String> operands = arguments.operands(expected, expected);
        RunOptions settings = choices.settings();
        Upgrade.Options options = choices.upgrade();
        Renderer renderer = invocation.renderer(operands.get(expected - 1));
        String name = named ? operands.get(0) : renderer.generateName();
        return new Upgrade(invocation.open(name, settings), options, renderer);
    }

    /** When Helm's upgrade turns into an install, its errors get no prefix. */
    private void announceInstall(String format) {
        invocation.prefixErrorsWith("");
        if (format.equals("table")) {
            outputs.printText(HelmText.installing(invocation.releaseName()));
        }
    }

    private String status(Release release) {
        String notes = choices.arguments().isOn(Flag.HIDE_NOTES) ? "" : outputs.foreign(release.info("notes"));
        return HelmText.status(
                release,
                choices.helm().major(),
                notes,
                outputs.palette(),
                host.clock().getZone());
    }

    private boolean isInstall() {
        return choices.arguments().command() == Command.INSTALL;
    }
}
