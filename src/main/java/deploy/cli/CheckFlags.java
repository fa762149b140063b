package deploy.cli;

import deploy.policy.Check;
import deploy.policy.CheckOptions;
import deploy.policy.PolicyFile;
import deploy.redact.Redactor;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the checks. Every command but uninstall takes them. */
final class CheckFlags {
    private static final String COMMAND_VARIABLE = "DEPLOY_CHECK_COMMAND";

    @Option(
            names = "--check",
            paramLabel = "TARGET",
            description = "GET service/NAME[:PORT]/PATH from each new pod, or a URL, and expect a success; repeatable")
    @Variable("DEPLOY_CHECK")
    List<Check> targets = List.of();

    @Option(
            names = "--check-command",
            paramLabel = "COMMAND",
            description = "Once the release is ready, this shell command must exit with 0; repeatable")
    @Variable(value = COMMAND_VARIABLE, isWhole = true)
    List<String> commands = List.of();

    @Option(
            names = "--check-timeout",
            paramLabel = "DURATION",
            description = "The limit for one request of a check (default 10s) or one run of its command (default 2m)")
    @Variable("DEPLOY_CHECK_TIMEOUT")
    @Nullable
    Duration timeout;

    CheckOptions checks(PolicyFile file, Invocation invocation) {
        if (Lists.any(commands, String::isBlank)) {
            throw new DeployException("--check-command is empty, so it would pass whatever the release does");
        }
        Redactor redactor = invocation.context().events().redactor();
        List<Check> inFile = file.checks(name -> {
            // What is kept out of the file is likely a secret, whatever its header is called.
            Optional<String> value =
                    Optional.ofNullable(invocation.host().environment().get(name));
            value.ifPresent(text -> redactor.learnSupplied(Json.object().put("token", text.strip())));
            return value;
        });
        List<Check> all = Lists.concat(targets, inFile, Lists.map(commands, Check.OfCommand::new)).stream()
                .distinct()
                .toList();
        inFile.forEach(check -> redactHeaders(check, redactor));
        return all.isEmpty()
                ? CheckOptions.NONE
                : new CheckOptions(all, Optional.ofNullable(timeout), environment(invocation));
    }

    /** A server may echo the request in its error. */
    private static void redactHeaders(Check check, Redactor redactor) {
        Check.Request request =
                check instanceof Check.OfService service ? service.request() : ((Check.OfUrl) check).request();
        request.headers()
                .forEach((name, value) -> redactor.learnSupplied(Json.object()
                        .put(
                                name.matches("(?i).*authorization|cookie") ? "token" : name,
                                value.replaceFirst("^(Bearer|Basic) ", ""))));
    }

    /** A command's kubectl and helm should reach the same cluster, and its own deploy must not run the command again. */
    private static Map<String, String> environment(Invocation invocation) {
        Map<String, String> environment = new HashMap<>(invocation.host().environment());
        environment.remove(COMMAND_VARIABLE);
        invocation.flags().values("--kubeconfig").forEach(file -> environment.put("KUBECONFIG", file));
        invocation.flags().values("--kube-context").forEach(name -> environment.put("HELM_KUBECONTEXT", name));
        return environment;
    }
}
