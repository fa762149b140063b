package deploy.helm;

import deploy.helm.HelmArgument.Use;
import deploy.kube.RunContext;
import deploy.kube.SecretLookups;
import deploy.kube.WriteFence;
import deploy.kube.config.PluginLogin;
import deploy.model.ObjectId;
import deploy.redact.Redactor;
import deploy.release.Release;
import deploy.util.Json;
import deploy.util.Lists;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Runs a Helm command on the chart with those of the user's flags that it accepts, and retries through outages.
 *
 * @param secretsRead gathers the Secrets that Helm has read
 */
record ChartCommandRunner(
        Helm helm,
        RunContext context,
        ChartRequest request,
        PipedValues pipedValues,
        Set<ObjectId> secretsRead,
        Supplier<Optional<PluginLogin>> login) {
    private static final String VARIABLE = "DEPLOY_EXEC_CREDENTIAL";

    private static final Object TERMINAL = new Object();

    /** A runner whose stop signal ends only its own commands. */
    ChartCommandRunner stoppableAlone() {
        RunContext own = context.forRelease(new WriteFence());
        return new ChartCommandRunner(helm, own, request, pipedValues, secretsRead, login);
    }

    ChartCommandRunner with(ChartRequest other) {
        return new ChartCommandRunner(helm, context, other, pipedValues, secretsRead, login);
    }

    NewerFlags newerFlags() {
        return new NewerFlags(helm, request);
    }

    /** Throws {@link RenderException} unless Helm succeeds. */
    HelmRunner.Output run(List<String> command, RenderInput input, Set<Use> uses) {
        Instant deadline = context.now().plus(context.timeout());
        while (true) {
            HelmRunner.Output output = runSeriallyOnTerminal(command, input, uses);
            if (output.status() == 0) {
                return output;
            }
            if (!HelmStderr.isClusterOutage(output.stderr()) || context.now().isAfter(deadline)) {
                throw new RenderException(output, newerFlags().adviceOn(output.stderr()));
            }
            // This request is retried through the outage, but fails soon if the cluster has never answered.
            context.discovery().serverVersion();
            context.events().warn("Helm could not reach the cluster; retrying");
            context.stop().sleep(Duration.ofSeconds(1));
        }
    }

    /** Plugins such as helm-git and helm-secrets prompt on the terminal, so with one, commands run one at a time. */
    private HelmRunner.Output runSeriallyOnTerminal(List<String> command, RenderInput input, Set<Use> uses) {
        if (!hasTerminal()) {
            return runOnce(command, input, uses);
        }
        synchronized (TERMINAL) {
            context.stop().check();
            return runOnce(command, input, uses);
        }
    }

    /** ssh, git and gpg prompt on the controlling terminal, wherever the standard streams go. */
    private static boolean hasTerminal() {
        try (InputStream unused = new FileInputStream("/dev/tty")) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private HelmRunner.Output runOnce(List<String> command, RenderInput input, Set<Use> uses) {
        try (NamedPipes pipes = new NamedPipes()) {
            LoggerFactory.getLogger(ChartCommandRunner.class).debug("running helm {}", command.get(0));
            List<String> arguments = arguments(command, input, uses, pipes);
            Optional<PluginLogin> shared = login.get();
            Map<String, String> variables = shared.isEmpty() ? Map.of() : loginVariables(shared.get(), pipes);
            if (!variables.isEmpty()) {
                arguments.removeIf(argument -> argument.startsWith("--kubeconfig="));
            }
            HelmRunner.Output output = helm.run(arguments, input.records(), variables, context.stop());
            // A Helm that is too old, or a signal, explains a failure better than Helm's own error.
            helm.requireSupported();
            context.stop().check();
            RequestLog log = new RequestLog(output.stderr());
            secretsRead.addAll(log.secretsRead());
            SecretLookups.redact(log.secretsRead(), context);
            String stderr = pipes.withDisplayNames(log.rest());
            if (!stderr.isBlank()) {
                redactInputs(input);
            }
            String named = helm3PostRenderer(uses)
                    .map(executable -> MemoryDriver.withPostRendererName(stderr, executable))
                    .orElse(stderr);
            return new HelmRunner.Output(output.status(), output.stdout(), named);
        }
    }

    /** Helm's errors and warnings may quote the values, and there may be no rendered Secret yet that has them. */
    private void redactInputs(RenderInput input) {
        Redactor redactor = context.events().redactor();
        Lists.flatMap(request.arguments(), new SuppliedValues(pipedValues)::of).forEach(redactor::learnSupplied);
        input.previous().ifPresent(previous -> redactor.learnSupplied(previous.config()));
    }

    private List<String> arguments(List<String> command, RenderInput input, Set<Use> uses, NamedPipes pipes) {
        List<String> arguments = new ArrayList<>(command);
        // An install reads no history, so old values reach it as a first values file.
        if (input.installs() && request.reusesValues()) {
            JsonNode old = input.previous().map(Release::config).orElseGet(Json::object);
            if (!old.isEmpty()) {
                arguments.add("--values=" + pipes.serve(Json.bytesForYamlReader(old), "the last revision's values"));
            }
        }
        Optional<String> postRenderer = helm3PostRenderer(uses);
        postRenderer.map(MemoryDriver::postRendererFlags).ifPresent(arguments::addAll);
        for (HelmArgument argument : request.arguments()) {
            boolean wrapped = postRenderer.isPresent() && argument.flag().equals(ChartRequest.POST_RENDERER);
            boolean accepted = argument.use() == Use.OLD_VALUES ? !input.installs() : uses.contains(argument.use());
            if (accepted && !wrapped && !newerFlags().isUnknown(argument.flag())) {
                arguments.add(pipedValues.forHelm(argument, pipes));
            }
        }
        arguments.addAll(List.of(RequestLog.FLAG, "--namespace=" + request.namespace(), "--"));
        if (!input.name().isEmpty()) {
            arguments.add(input.name());
        }
        arguments.add(request.chart());
        return arguments;
    }

    /** In Helm 3 a post-renderer is an executable, which can be wrapped. In Helm 4 it is the name of a plugin. */
    private Optional<String> helm3PostRenderer(Set<Use> uses) {
        return request.postRenderer().filter(executable -> uses.contains(Use.POST_RENDERER) && helm.major() == 3);
    }

    /**
     * Passes an exec plugin's credential to Helm, so that the plugin runs, and prompts, once however often Helm runs.
     * Helm must not get --kubeconfig, which would override these variables.
     */
    private static Map<String, String> loginVariables(PluginLogin login, NamedPipes pipes) {
        try {
            byte[] overlay = Json.bytesForYamlReader(login.overlay(VARIABLE));
            // Among entries of one name the first file wins, but the last one does in the client-go of Helm 3.14 to
            // 3.16.
            List<Path> files = Lists.concat(
                    List.of(pipes.plainFile(overlay)), login.kubeconfigs(), List.of(pipes.plainFile(overlay)));
            List<String> kubeconfigs = Lists.map(files, Path::toString);
            return Map.of("KUBECONFIG", String.join(File.pathSeparator, kubeconfigs), VARIABLE, login.credential());
        } catch (IOException noTemporaryFolder) {
            // Helm then runs the plugin itself, which works unless the plugin prompts.
            return Map.of();
        }
    }
}
