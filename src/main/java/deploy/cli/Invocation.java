package deploy.cli;

import deploy.action.Workspace;
import deploy.kube.Context;
import deploy.release.Driver;
import deploy.release.Housekeeping;
import deploy.release.Locks;
import deploy.release.Records;
import deploy.release.ReleaseId;
import deploy.release.Turn;
import deploy.render.Renderer;
import deploy.render.Request;
import deploy.report.Event.Started;

/** One command with its connection, and what an error message must know of how far it got. */
final class Invocation {
    private final Host host;
    private final Choices choices;
    private final Outputs outputs;
    private final Context context;
    private final String namespace;
    private volatile String errorPrefix = "";
    private volatile String releaseName = "";

    Invocation(Host host, Choices choices, Outputs outputs, Context context, String namespace) {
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
        return new Renderer(choices.helm(), context, new Request(chart, namespace, choices.forHelm()), host.stdin());
    }

    Workspace open(String release) {
        Records records = new Records(context, Driver.named(host.variable("HELM_DRIVER")), id(release));
        releaseName = release;
        context.events().emit(new Started(release, namespace, 0));
        boolean breakLock = choices.arguments().isOn(Flag.BREAK_LOCK);
        return new Workspace(
                context,
                records,
                new Turn(context, records, host.pulse(), breakLock, choices.askedTimeout()),
                new Locks(context, records, host.pulse()),
                new Housekeeping(records, context.events(), choices.historyMax()));
    }
}
