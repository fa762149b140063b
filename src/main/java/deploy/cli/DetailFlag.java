package deploy.cli;

import deploy.plan.diff.Detail;
import picocli.CommandLine.Option;

/** The flag of every command that can show a diff. */
final class DetailFlag {
    @Option(
            names = "--full-diff",
            description = "Show every line of a diff, such as a CRD's schema, which is otherwise summarised")
    @Variable("DEPLOY_FULL_DIFF")
    boolean full;

    Detail detail() {
        return full ? Detail.FULL : Detail.SHORT;
    }
}
