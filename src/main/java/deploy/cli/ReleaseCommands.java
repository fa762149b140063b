package deploy.cli;

import deploy.action.Rollback;
import deploy.action.RunOptions;
import deploy.action.Uninstall;
import deploy.action.Wait;
import deploy.cli.Choices.DryRun;
import deploy.model.ObjectId;
import deploy.release.ReleaseId;
import deploy.report.Event.Outcome;
import deploy.util.DeployException;
import java.util.List;

/** The commands that work from a release's records alone. */
record ReleaseCommands(Invocation invocation, Choices choices, Outputs outputs) {
    Success rollback() {
        List<String> operands = choices.arguments().operands(1, 2);
        int revision = operands.size() == 2 ? revision(operands.get(1)) : 0;
        RunOptions settings = choices.settings();
        DryRun dryRun = choices.dryRun();
        Rollback rollback = new Rollback(invocation.open(operands.get(0), settings));
        if (dryRun != DryRun.NONE) {
            rollback.dryRun(revision, dryRun == DryRun.SERVER);
            outputs.printText(HelmText.ROLLED_BACK);
            return new Success(Outcome.DRY_RUN);
        }
        String state = invocation.deployed(rollback.run(revision)).state();
        outputs.printText(HelmText.ROLLED_BACK);

        return new Success(Outcome.DEPLOYED, state, 0);
    }

    Success uninstall() {
        // One bad name stops the command before any release is removed.
        List<ReleaseId> releases = choices.arguments().operands(1, Integer.MAX_VALUE).stream()
                .map(invocation::id)
                .toList();
        RunOptions settings = choices.settings();
        boolean dryRun = choices.dryRun() != DryRun.NONE;
        for (ReleaseId release : releases) {
            Uninstall uninstall = new Uninstall(invocation.open(release.name(), settings), choices.uninstall());
            List<ObjectId> kept = List.of();
            if (dryRun) {
                uninstall.dryRun();
            } else {
                kept = uninstall.run();
            }
            outputs.printText(HelmText.uninstalled(release.name(), kept));
        }
        return new Success(dryRun ? Outcome.DRY_RUN : Outcome.UNINSTALLED);
    }

    Success await() {
        String name = choices.arguments().operands(1, 1).get(0);
        int revision = new Wait(invocation.open(name, choices.settings())).run();
        outputs.printText("Release \"" + name + "\" is ready at revision " + revision + ".\n");
        return new Success(Outcome.DEPLOYED);
    }

    private static int revision(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new DeployException("could not convert revision to a number: \"" + text + "\"");
        }
        return Integer.parseInt(text);
    }
}
