package deploy.cli;

import deploy.action.ReleaseSession;
import deploy.action.RunOptions;
import deploy.action.RunResult;
import deploy.helm.ChartRequest;
import deploy.helm.Renderer;
import deploy.kube.RunContext;
import deploy.release.ReleaseId;
import deploy.release.StorageDriver;

/** One command with its connection, and what an error message must know of how far it got. */
final class Invocation {
    private final Host host;
    private final Choices choices;
    private final Outputs outputs;
    private final RunContext context;
    private final String namespace;
    private volatile String errorPrefix = "";
    private volatile String releaseName = "";

    Invocation(Host host, Choices choices, Outputs outputs, RunContext context, String namespace) {
        this.host = host;
        this.choices = choices;
        this.outputs = outputs;
        this.context = context;
        this.namespace = namespace;
    }

    Success run() {
        ChartCommands charts = new ChartCommands(this, host, choices, outputs);
        ReleaseCommands releases = new ReleaseCommands(this, choices, outputs);
        return switch (choices.arguments().command()) {
            case INSTALL, UPGRADE -> charts.deploy();
            case PLAN -> charts.plan();
            case ROLLBACK -> releases.rollback();
            case UNINSTALL -> releases.uninstall();
            case WAIT -> releases.await();
        };
    }

    String errorPrefix() {
        return errorPrefix;
    }

    void prefixErrorsWith(String prefix) {
        errorPrefix = prefix;
    }

    /** Empty until it is known. */
    String releaseName() {
        return releaseName;
    }

    /** Throws for a name that Helm would refuse. */
    ReleaseId id(String release) {
        return new ReleaseId(release, namespace);
    }

    Renderer renderer(String chart) {
        return new Renderer(
                choices.helm(), context, new ChartRequest(chart, namespace, choices.forHelm()), host.stdin());
    }

    ReleaseSession open(String release, RunOptions options) {
        ReleaseSession.Storage storage = new ReleaseSession.Storage(
                StorageDriver.named(host.variable("HELM_DRIVER")),
                host.pulse(),
                choices.arguments().isOn(Flag.BREAK_LOCK),
                choices.askedTimeout(),
                choices.historyMax());
        ReleaseSession session = ReleaseSession.open(context, id(release), storage, options);
        releaseName = release;
        return session;
    }

    /** Throws for any result but a success, in Helm's words. */
    RunResult.Deployed deployed(RunResult result) {
        if (result instanceof RunResult.Deployed deployed) {
            return deployed;
        }
        throw Failure.of(result, releaseName, choices.helm());
    }
}
