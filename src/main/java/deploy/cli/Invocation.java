package deploy.cli;

import deploy.action.Revisions;
import deploy.action.RunOptions;
import deploy.action.RunResult;
import deploy.helm.ChartRequest;
import deploy.helm.Helm;
import deploy.helm.HelmArgument;
import deploy.helm.HelmArgument.Use;
import deploy.helm.Renderer;
import deploy.kube.RunContext;
import deploy.kube.WriteFence;
import deploy.kube.config.Connection;
import deploy.release.Commands;
import deploy.release.ReleaseId;
import deploy.release.ReleaseIndex;
import deploy.release.RunInfo;
import deploy.release.StorageDriver;
import deploy.release.lock.Holder;
import deploy.util.Lists;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of a command, once it has its connection. */
record Invocation(
        Host host,
        BaseCommand command,
        ParsedFlags flags,
        Helm helm,
        Outputs outputs,
        RunContext context,
        Connection connection) {
    /** The flags that choose the cluster and the account, but never a token. */
    private static final List<String> CLUSTER_FLAGS = List.of(
            "--kubeconfig",
            "--kube-context",
            "--kube-apiserver",
            "--kube-ca-file",
            "--kube-as-user",
            "--kube-as-group");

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
        ChartRequest request = new ChartRequest(chart, connection.namespace(), arguments);
        return new Renderer(helm, context, request, host.stdin(), host.environment(), connection::pluginLogin);
    }

    /** For a command that only reads. */
    ReleaseIndex index() {
        return new ReleaseIndex(context.forRelease(new WriteFence()), driver());
    }

    Revisions revisions(String release) {
        ReleaseIndex index = index();
        context.events().redactor().learnName(release);
        return new Revisions(index.context(), index.store(id(release)));
    }

    private StorageDriver driver() {
        return StorageDriver.named(host.variable("HELM_DRIVER"));
    }

    ReleaseWiring open(String release) {
        return open(release, "");
    }

    /** @param commit that of a saved plan, which counts over this job's own */
    ReleaseWiring open(String release, String commit) {
        RunInfo run = RunInfo.in(host.environment()).withCommit(commit);
        RunOptions options = command.runFlags.options(this, release);
        outputs.openNamedReports(release, connection.namespace());
        ReleaseWiring.Storage storage = new ReleaseWiring.Storage(
                driver(),
                host.timing(),
                command.runFlags.operation.breakLock,
                command.runFlags.verdict.timeout,
                command.historyMax(),
                run,
                Holder.name(run, host.variable("HOSTNAME")));
        return new ReleaseWiring(context, commands(release), storage, options, command.detail.detail());
    }

    /** Helm turns these flags into variables for a plugin, and the user's shell will not have those. */
    private Commands commands(String release) {
        List<Map.Entry<String, String>> cluster = new ArrayList<>(Lists.flatMap(
                CLUSTER_FLAGS, flag -> Lists.map(flags.effectiveValues(flag), value -> Map.entry(flag, value))));
        boolean isPlugin = !host.variable("DEPLOY_PLUGIN_OF").isEmpty();
        String kubeconfig = host.variable("KUBECONFIG");
        if (isPlugin && !kubeconfig.isEmpty() && !kubeconfig.contains(File.pathSeparator)) {
            cluster.add(0, Map.entry("--kubeconfig", kubeconfig));
        }
        return new Commands(isPlugin ? "helm deploy" : "deploy", id(release), cluster);
    }

    /** Throws for any result but a success, in Helm's words. */
    RunResult.Deployed requireDeployed(RunResult result, String release) {
        if (result instanceof RunResult.Deployed deployed) {
            return deployed;
        }
        String atomic = flags.lastTyped("--atomic", "--rollback-on-failure");
        throw Failure.of(result, release, atomic.substring(2));
    }
}
