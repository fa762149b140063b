package deploy.cli;

import deploy.report.Event.Outcome;
import picocli.CommandLine.Option;

/** The flags of the commands that print a plan or something like one. */
final class PlanFlags {
    enum PlanOutput {
        TABLE,
        JSON,
        MARKDOWN
    }

    @Option(names = "--detailed-exitcode", description = "Exit with 2 if there are changes")
    @Variable("DEPLOY_DETAILED_EXITCODE")
    boolean detailedExitcode;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table, json or markdown")
    PlanOutput output = PlanOutput.TABLE;

    Success success(boolean changes) {
        return new Success(Outcome.DRY_RUN, "", detailedExitcode && changes ? 2 : 0);
    }
}
