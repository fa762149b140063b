package deploy.helm;

import deploy.helm.HelmArgument.Use;
import deploy.kube.RunContext;
import deploy.release.Release;
import deploy.util.Json;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs a Helm command on the chart with the user's flags that it takes, again if the cluster was briefly away. */
final class HelmCalls {
    private final Helm helm;
    private final RunContext context;
    private final ChartRequest request;
    private final OnceOnlyInputs inputs;

    HelmCalls(Helm helm, RunContext context, ChartRequest request, InputStream stdin) {
        this.helm = helm;
        this.context = context;
        this.request = request;
        this.inputs = new OnceOnlyInputs(stdin);
    }

    /** Throws {@link RenderFailed} unless Helm succeeds. */
    HelmRunner.Output run(List<String> command, RenderInput basis, Set<Use> uses) {
        Instant deadline = context.now().plus(context.timeout());
        while (true) {
            HelmRunner.Output output = runOnce(command, basis, uses);
            if (output.status() == 0) {
                return output;
            }
            if (!HelmStderr.blamesAPassingOutage(output.stderr())
                    || context.now().isAfter(deadline)) {
                throw new RenderFailed(output);
            }
            // Fails soon if the cluster has never answered, as when its address is wrong.
            context.discovery().serverVersion();
            context.events().warn("Helm could not reach the cluster; retrying");
            context.stop().sleep(Duration.ofSeconds(1));
        }
    }

    private HelmRunner.Output runOnce(List<String> command, RenderInput basis, Set<Use> uses) {
        try (Pipes pipes = new Pipes()) {
            context.events().debug("running helm " + command.get(0));
            HelmRunner.Output output = helm.run(words(command, basis, uses, pipes), basis.records());
            // A Helm that is too old, or a signal, explains a failure better than Helm's own words.
            helm.major();
            context.stop().check();
            return new HelmRunner.Output(output.status(), output.stdout(), pipes.translate(output.stderr()));
        }
    }

    private List<String> words(List<String> command, RenderInput basis, Set<Use> uses, Pipes pipes) {
        List<String> words = new ArrayList<>(command);
        // An install reads no history, so old values reach it as a first values file.
        if (basis.installs() && request.reusesValues()) {
            basis.previous()
                    .map(Release::config)
                    .filter(values -> !values.isEmpty())
                    .ifPresent(values -> words.add(
                            "--values=" + pipes.serve(Json.bytesForYamlReader(values), "the last revision's values")));
        }
        request.arguments().stream()
                .filter(argument ->
                        argument.use() == Use.OLD_VALUES ? !basis.installs() : uses.contains(argument.use()))
                .forEach(argument -> words.add(inputs.forHelm(argument, pipes)));
        words.addAll(List.of("--namespace=" + request.namespace(), "--"));
        if (!basis.name().isEmpty()) {
            words.add(basis.name());
        }
        words.add(request.chart());
        return words;
    }
}
