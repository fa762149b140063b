package deploy.cli;

import picocli.CommandLine.Option;

/** The files for pipelines. Every command but plan takes these flags. */
final class ReportFlags {
    @Option(names = "--report", paramLabel = "FILE", description = "Write the outcome as JSON")
    @Variable("DEPLOY_REPORT")
    String json = "";

    @Option(names = "--junit", paramLabel = "FILE", description = "Write the outcome as JUnit XML")
    @Variable("DEPLOY_JUNIT")
    String junit = "";
}
