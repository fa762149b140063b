package deploy.cli;

import deploy.action.Upgrade;
import deploy.helm.HelmArgument.Use;
import deploy.util.DeployException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "install",
        customSynopsis = "deploy install [NAME] CHART [flags]",
        description = "deploy install web ./chart -n shop --create-namespace --atomic",
        header = "Install a chart, and wait until it is ready or has failed.")
final class InstallCommand extends DeployCommand {
    @Option(names = "--replace", description = "Reuse the name of a release whose latest revision failed")
    boolean replace;

    @Option(names = "--server-side", description = "No effect: objects are always created, as in Helm 3")
    boolean serverSide;

    @Option(
            names = {"-g", "--generate-name"},
            description = "Make up the release's name")
    @PassedToHelm(Use.NAMING)
    boolean generateName;

    @Option(names = "--name-template", paramLabel = "TEMPLATE", description = "A template for the release's name")
    @PassedToHelm(Use.NAMING)
    String nameTemplate = "";

    @Override
    Success run(Invocation invocation) {
        boolean named = !generateName && nameTemplate.isEmpty();
        if (named && operands.size() == 1) {
            throw new DeployException("must either provide a name or specify --generate-name");
        }
        if (!named && operands.size() == 2) {
            String flag = generateName ? "--generate-name" : "--name-template";
            throw new DeployException("cannot set " + flag + " and also specify a name");
        }
        int expected = named ? 2 : 1;
        requireOperands(expected, expected);
        return deploy(invocation, chart.options(Upgrade.Entry.INSTALL, replace, false));
    }

    @Override
    boolean asksForServerSideApply() {
        return serverSide;
    }
}
