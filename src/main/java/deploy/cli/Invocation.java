package deploy.cli;

import deploy.action.RunOptions;
import deploy.action.RunResult;
import deploy.helm.ChartRequest;
import deploy.helm.Helm;
import deploy.helm.HelmArgument;
import deploy.helm.HelmArgument.Use;
import deploy.helm.Renderer;
import deploy.kube.RunContext;
import deploy.kube.config.Connection;
import deploy.release.Commands;
import deploy.release.ReleaseId;
import deploy.release.StorageDriver;
import deploy.release.lock.Holder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One run of a command: its connection, and what an error message must know of how far it got. */
final class Invocation {
    private final Host host;
    private final BaseCommand command;
    private final ParsedFlags flags;
    private final Helm helm;
    private final Outputs outputs;
    private final RunContext context;
    private final Connection connection;
    private String errorPrefix = "";
    private String releaseName = "";

    Invocation(
            Host host,
            BaseCommand command,
            ParsedFlags flags,
            Helm helm,
            Outputs outputs,
            RunContext context,
            Connection connection) {
        this.host = host;
        this.command = command;
        this.flags = flags;
        this.helm = helm;
        this.outputs = outputs;
        this.context = context;
        this.connection = connection;
    }

    ParsedFlags flags() {
        return flags;
    }

    Helm helm() {
        return helm;
    }

    Outputs outputs() {
        return outputs;
    }

    ZoneId zone() {
        return host.clock().getZone();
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

    String namespace() {
        return connection.namespace();
    }

    /** Throws for a name that Helm would refuse. */
    ReleaseId id(String release) {
        return new ReleaseId(release, connection.namespace());
    }

    Renderer renderer(String chart) {
        List<HelmArgument> arguments = new ArrayList<>(flags.forHelm());
        arguments.removeIf(argument -> argument.flag().equals("--content-cache") && helm.major() == 3);
        // Helm never sees HELM_DEBUG, which would make every render quote Secrets.
        if (command.global.debug && !flags.has("--debug")) {
            arguments.add(new HelmArgument(Use.PRINTING, "--debug", "true"));
        }
        return new Renderer(
                helm,
                context,
                new ChartRequest(chart, connection.namespace(), arguments),
                host.stdin(),
                connection::pluginLogin);
    }

    ReleaseWiring open(String release, RunOptions options) {
        outputs.openNamedReports(release, namespace());
        ReleaseWiring.Storage storage = new ReleaseWiring.Storage(
                StorageDriver.named(host.variable("HELM_DRIVER")),
                host.timing(),
                command.runFlags.operation.breakLock,
                command.verdict.timeout,
                command.historyMax(),
                Holder.name(host.environment()));
        ReleaseWiring wiring = new ReleaseWiring(context, new Commands(id(release), clusterFlags()), storage, options);
        releaseName = release;
        return wiring;
    }

    /** The flags on the command line that choose the cluster and the account, but never a token. */
    private List<Map.Entry<String, String>> clusterFlags() {
        return Stream.of(
                        "--kubeconfig",
                        "--kube-context",
                        "--kube-apiserver",
                        "--kube-ca-file",
                        "--kube-as-user",
                        "--kube-as-group")
                .flatMap(flag -> flags.values(flag).stream().map(value -> Map.entry(flag, value)))
                .toList();
    }

    /** Throws for any result but a success, in Helm's words. */
    RunResult.Deployed requireDeployed(RunResult result) {
        if (result instanceof RunResult.Deployed deployed) {
            return deployed;
        }
        throw Failure.of(result, releaseName, flags.spelling("--atomic").substring(2));
    }
}
