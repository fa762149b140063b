package deploy.cli;

import picocli.CommandLine.Option;

/** The flags that name report files. Every command but plan and diff takes them. */
final class ReportFlags {
    @Option(
            names = "--report",
            paramLabel = "FILE",
            description = "Write the outcome as JSON; {release} and {namespace} are filled in")
    @Variable("DEPLOY_REPORT")
    String json = "";

    @Option(
            names = "--junit",
            paramLabel = "FILE",
            description = "Write the outcome as JUnit XML; {release} and {namespace} are filled in")
    @Variable("DEPLOY_JUNIT")
    String junit = "";
}
