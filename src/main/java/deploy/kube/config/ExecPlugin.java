package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.redact.Redactor;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.File;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An exec credential plugin. fabric8's own support sets no KUBERNETES_EXEC_INFO, ignores the expiry, and parses stderr
 * together with stdout.
 */
record ExecPlugin(String name, String apiVersion, PluginProcess process, Redactor redactor) {
    private static final String V1 = "client.authentication.k8s.io/v1";
    private static final String V1BETA1 = "client.authentication.k8s.io/v1beta1";

    record ExecCredential(Credentials credentials, Instant expiry, JsonNode status) {}

    static ExecPlugin of(
            KubeconfigSection config, ClusterConfig cluster, Map<String, String> inherited, Events events) {
        // A plugin that fails may print its arguments and variables.
        events.redactor().learnSupplied(config.node());
        String apiVersion = config.text("apiVersion");
        if (!apiVersion.equals(V1) && !apiVersion.equals(V1BETA1)) {
            throw config.error("apiVersion must be " + V1 + " or " + V1BETA1 + ", not \"" + apiVersion + "\"");
        }
        boolean interactive = isInteractive(config);
        ObjectNode info = Json.object().put("kind", "ExecCredential").put("apiVersion", apiVersion);
        ObjectNode spec = info.putObject("spec").put("interactive", interactive);
        if (config.flag("provideClusterInfo")) {
            spec.set("cluster", cluster.execClusterInfo());
        }
        Map<String, String> environment = new HashMap<>(inherited);
        for (KubeconfigSection variable : config.sections("env")) {
            if (!variable.text("name").matches("[^=\\x00]+")
                    || variable.text("value").contains("\0")) {
                throw variable.error("each variable needs a name, without \"=\", and may hold no NUL");
            }
            environment.put(variable.text("name"), variable.text("value"));
        }
        environment.put("KUBERNETES_EXEC_INFO", new String(Json.bytes(info), UTF_8));

        List<String> command = new ArrayList<>(config.texts("args"));
        command.add(0, executable(config, inherited.getOrDefault("PATH", "")).toString());
        String name = "credential plugin " + config.text("command");
        return new ExecPlugin(
                name,
                apiVersion,
                new PluginProcess(name, command, environment, interactive, events::step),
                events.redactor());
    }

    ExecCredential run() throws InterruptedIOException {
        byte[] stdout =
                process.run(bytes -> redactor.learnSupplied(Json.object().stringNode(new String(bytes, UTF_8))));
        KubeconfigSection answer = new KubeconfigSection(parse(stdout), name, Path.of(""));
        if (!answer.text("kind").equals("ExecCredential")
                || !answer.text("apiVersion").equals(apiVersion)) {
            throw answer.error("expected an ExecCredential of " + apiVersion + " on stdout");
        }
        KubeconfigSection status = answer.section("status");
        redactor.learnSupplied(status.node());
        Credentials credentials =
                new Credentials(Optional.empty(), certificate(status)).withToken(status.text("token"), name);
        if (credentials.equals(Credentials.NONE)) {
            throw answer.error("returned neither a token nor a certificate");
        }
        return new ExecCredential(credentials, expiry(status), status.node());
    }

    private JsonNode parse(byte[] stdout) {
        try {
            return Json.parse(stdout);
        } catch (JacksonException notJson) {
            return parseYaml(stdout);
        }
    }

    /** client-go takes YAML too, which `aws eks get-token` prints if the profile asks for it. */
    private JsonNode parseYaml(byte[] stdout) {
        try {
            return Yaml.read(stdout, name);
        } catch (DeployException e) {
            // The parser's message quotes its input, which may hold the token.
            throw new DeployException(name + ": expected an ExecCredential in JSON or YAML on stdout");
        }
    }

    private Optional<ClientCertificate> certificate(KubeconfigSection status) {
        Pem chain = new Pem(status.text("clientCertificateData"), name + ": clientCertificateData");
        Pem key = new Pem(status.text("clientKeyData"), name + ": clientKeyData");
        boolean absent = chain.text().isEmpty() && key.text().isEmpty();
        return absent ? Optional.empty() : Optional.of(ClientCertificate.of(chain, key));
    }

    private static Instant expiry(KubeconfigSection status) {
        try {
            return status.has("expirationTimestamp")
                    ? OffsetDateTime.parse(status.text("expirationTimestamp")).toInstant()
                    : Instant.MAX;
        } catch (DateTimeParseException e) {
            throw status.error("expirationTimestamp must be an RFC 3339 time");
        }
    }

    private static boolean isInteractive(KubeconfigSection config) {
        String mode = config.text("interactiveMode");
        boolean terminal = !mode.equals("Never") && PluginProcess.isStdinTerminal();
        if (mode.equals("Always") && !terminal) {
            throw config.error("interactiveMode is Always, but there is no terminal");
        }
        return switch (mode.isEmpty() && config.text("apiVersion").equals(V1BETA1) ? "IfAvailable" : mode) {
            case "Never" -> false;
            case "IfAvailable", "Always" -> terminal;
            default -> throw config.error("interactiveMode must be Never, IfAvailable or Always");
        };
    }

    /** A command with a slash is relative to its kubeconfig. Any other is looked up on PATH. */
    private static File executable(KubeconfigSection config, String searchPath) {
        String command = config.text("command");
        if (command.isEmpty()) {
            throw config.error("command must be specified");
        }
        Stream<File> candidates = command.contains(File.separator)
                ? config.path("command").map(Path::toFile).stream()
                : Arrays.stream(searchPath.split(File.pathSeparator))
                        .filter(folder -> new File(folder).isAbsolute())
                        .map(folder -> new File(folder, command));
        Optional<File> found =
                candidates.filter(file -> file.isFile() && file.canExecute()).findFirst();
        String missing = "executable " + command + " not found\n";
        return found.orElseThrow(() -> config.error((missing + config.text("installHint")).strip()));
    }
}
