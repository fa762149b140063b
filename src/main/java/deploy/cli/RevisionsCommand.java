package deploy.cli;

import deploy.report.Event.Outcome;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "revisions",
        customSynopsis = "deploy revisions NAME [flags]",
        description = "deploy revisions web -n shop -o json",
        header = "List a release's revisions: what ran, who ran it, and why it failed.")
final class RevisionsCommand extends BaseCommand {
    enum ListFormat {
        TABLE,
        JSON
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table or json")
    ListFormat output = ListFormat.TABLE;

    @Override
    boolean needsHelm() {
        return false;
    }

    @Override
    Success run(Invocation invocation) {
        requireOperands(1, 1);
        invocation.outputs().print(invocation.revisions(operands.get(0)).list(), output == ListFormat.JSON);
        return new Success(Outcome.DRY_RUN);
    }
}
