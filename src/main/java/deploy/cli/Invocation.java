package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.action.Rollback;
import deploy.action.Settings;
import deploy.action.Uninstall;
import deploy.action.Upgrade;
import deploy.action.Wait;
import deploy.action.Workspace;
import deploy.cli.Choices.DryRun;
import deploy.common.DeployException;
import deploy.common.Json;
import deploy.common.Words;
import deploy.kube.Context;
import deploy.manifest.ObjectId;
import deploy.manifest.Yaml;
import deploy.release.Driver;
import deploy.release.Housekeeping;
import deploy.release.Locks;
import deploy.release.Records;
import deploy.release.Release;
import deploy.release.ReleaseId;
import deploy.release.Turn;
import deploy.render.Helm;
import deploy.render.HelmArgument;
import deploy.render.Renderer;
import deploy.report.Event.Outcome;
import deploy.report.Event.Started;
import deploy.report.PlanReport;
import java.util.List;

/** One command, from its flags to its action and back to Helm's text. */
final class Invocation {
    /** @param state what runs now, in a sentence */
    record Success(Outcome outcome, String state, int exitCode) {}

    private final Host host;
    private final Arguments arguments;
    private final Choices choices;
    private final Helm helm;
    private final Outputs outputs;
    private final Context context;
    private final String namespace;
    private final Settings settings;
    private final List<String> operands;
    private volatile String errorPrefix = "";
    private volatile String name = "";

    Invocation(Host host, Choices choices, Outputs outputs, Context context, String namespace) {
        this.host = host;
        this.arguments = choices.arguments();
        this.choices = choices;
        this.helm = choices.helm();
        this.outputs = outputs;
        this.context = context;
        this.namespace = namespace;
        this.settings = choices.settings();
        this.operands = arguments.operands();
    }

    String errorPrefix() {
        return errorPrefix;
    }

    /** Empty until it is known. */
    String releaseName() {
        return name;
    }

    Success run() {
        return switch (arguments.command()) {
            case INSTALL, UPGRADE -> upgrade();
            case PLAN -> plan();
            case ROLLBACK -> rollback();
            case UNINSTALL -> uninstall();
            case WAIT -> await();
        };
    }

    private Success upgrade() {
        boolean install = arguments.command() == Command.INSTALL;
        String output = choices.output();
        DryRun dryRun = choices.dryRun();
        Upgrade upgrade = prepareUpgrade();
        errorPrefix = install ? "INSTALLATION FAILED: " : "UPGRADE FAILED: ";
        if (dryRun != DryRun.NONE) {
            outputs.printData(outputs.foreign(upgrade.dryRun(dryRun == DryRun.SERVER)), output.equals("json"));
            return new Success(Outcome.DRY_RUN, "", 0);
        }
        Release release = upgrade.run(absent -> {
            boolean installsNow = absent && arguments.isOn(Flag.INSTALL);
            if (installsNow && !errorPrefix.isEmpty() && output.equals("table")) {
                outputs.printText("Release \"" + name + "\" does not exist. Installing it now.\n");
            }
            errorPrefix = installsNow ? "" : errorPrefix;
        });
        switch (output) {
            case "json" -> outputs.printData(new String(Json.bytes(release.json()), UTF_8) + "\n", true);
            case "yaml" -> outputs.printData(Yaml.write(release.json()), false);
            default -> {
                boolean upgraded = !install && !errorPrefix.isEmpty();
                String notes = arguments.isOn(Flag.HIDE_NOTES) ? "" : outputs.foreign(release.info("notes"));
                outputs.printText((upgraded ? "Release \"" + name + "\" has been upgraded. Happy Helming!\n" : "")
                        + HelmText.status(
                                release,
                                helm.major(),
                                notes,
                                outputs.palette(),
                                host.clock().getZone()));
            }
        }
        return new Success(Outcome.DEPLOYED, "", 0);
    }

    private Success plan() {
        String output = choices.output();
        PlanReport plan = prepareUpgrade().plan();
        switch (output) {
            case "json" -> outputs.printData(plan.json(), true);
            case "markdown" -> outputs.printText(plan.markdown());
            default -> outputs.printText(plan.text(outputs.palette()));
        }
        if (!plan.refusals().isEmpty()) {
            throw new DeployException("the upgrade would be refused: " + Words.faults(plan.refusals()));
        }
        return new Success(
                Outcome.DRY_RUN,
                "",
                arguments.isOn(Flag.DETAILED_EXITCODE) && !plan.items().isEmpty() ? 2 : 0);
    }

    private Upgrade prepareUpgrade() {
        boolean named = !arguments.isOn(Flag.GENERATE_NAME)
                && arguments.text(Flag.NAME_TEMPLATE).isEmpty();
        if (arguments.command() == Command.INSTALL && operands.size() == (named ? 1 : 2)) {
            throw new DeployException(
                    named
                            ? "must either provide a name or specify --generate-name"
                            : "cannot set --generate-name or --name-template and also specify a name");
        }
        requireOperands(named ? 2 : 1, named ? 2 : 1);
        Upgrade.Options options = choices.upgrade();
        List<HelmArgument> forHelm = arguments.forHelm().stream()
                .filter(argument -> !argument.flag().equals(Flag.CONTENT_CACHE.longName()) || helm.major() > 3)
                .toList();
        Renderer.Request request = new Renderer.Request(operands.get(operands.size() - 1), namespace, forHelm);
        Renderer renderer = new Renderer(helm, context, request, host.stdin());
        return new Upgrade(workspace(named ? operands.get(0) : renderer.generateName()), settings, options, renderer);
    }

    private Success rollback() {
        requireOperands(1, 2);
        String revision = operands.size() == 2 ? operands.get(1) : "0";
        if (!revision.matches("\\d{1,9}")) {
            throw new DeployException("could not convert revision to a number: \"" + revision + "\"");
        }
        Rollback rollback = new Rollback(workspace(operands.get(0)), settings);
        DryRun dryRun = choices.dryRun();
        String state = "";
        if (dryRun == DryRun.NONE) {
            Release release = rollback.run(Integer.parseInt(revision));
            boolean judged = settings.waiting() != Settings.Waiting.NONE;
            state = "Revision " + release.revision() + " now runs"
                    + (judged ? " and is healthy." : "; it was not waited for.");
        } else {
            rollback.dryRun(Integer.parseInt(revision), dryRun == DryRun.SERVER);
        }
        outputs.printText("Rollback was a success! Happy Helming!\n");
        return new Success(dryRun == DryRun.NONE ? Outcome.DEPLOYED : Outcome.DRY_RUN, state, 0);
    }

    private Success uninstall() {
        requireOperands(1, Integer.MAX_VALUE);
        boolean dryRun = choices.dryRun() != DryRun.NONE;
        operands.forEach(each -> new ReleaseId(each, namespace));
        for (String each : operands) {
            Uninstall uninstall = new Uninstall(workspace(each), settings, choices.uninstall());
            List<ObjectId> kept = List.of();
            if (dryRun) {
                uninstall.dryRun();
            } else {
                kept = uninstall.run();
            }
            outputs.printText(HelmText.uninstalled(each, kept));
        }
        return new Success(dryRun ? Outcome.DRY_RUN : Outcome.UNINSTALLED, "", 0);
    }

    private Success await() {
        requireOperands(1, 1);
        int revision = new Wait(workspace(operands.get(0)), settings).run();
        outputs.printText("Release \"" + name + "\" is ready at revision " + revision + ".\n");
        return new Success(Outcome.DEPLOYED, "", 0);
    }

    private Workspace workspace(String release) {
        Records records =
                new Records(context, Driver.named(host.variable("HELM_DRIVER")), new ReleaseId(release, namespace));
        name = release;
        context.events().emit(new Started(release, namespace, 0));
        return new Workspace(
                context,
                records,
                new Turn(context, records, host.pulse(), arguments.isOn(Flag.BREAK_LOCK), choices.askedTimeout()),
                new Locks(context, records, host.pulse()),
                // As in Helm, only an upgrade or a rollback trims the history.
                new Housekeeping(
                        records,
                        context.events(),
                        Flag.of(arguments.command()).contains(Flag.HISTORY_MAX) ? choices.historyMax() : 0));
    }

    private void requireOperands(int least, int most) {
        if (operands.size() < least || operands.size() > most) {
            Command command = arguments.command();
            throw new DeployException("\"deploy " + command.word() + "\" requires "
                    + (least == most ? "" : operands.size() < least ? "at least " : "at most ")
                    + Words.count(operands.size() < least ? least : most, "argument")
                    + "\n\nUsage:  deploy " + command.word() + " " + command.operands + " [flags]");
        }
    }
}
