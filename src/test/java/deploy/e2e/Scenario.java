package deploy.e2e;

import static org.assertj.core.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import deploy.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/**
 * One test's namespace on the sandbox, its folder under target/e2e, and the programs it runs there.
 *
 * <pre>{@code
 * @RegisterExtension final Scenario t = new Scenario();
 *
 * t.upgrade(t.chart(deployment("web", "1"))).succeeds();
 * t.upgrade(t.chart(deployment("web", "404")), "--failure-grace=2s").fails().says("not found");
 * assertThat(t.records().statuses()).containsExactly("deployed", "failed");
 * }</pre>
 */
public final class Scenario implements BeforeEachCallback, AfterEachCallback {
    public static final String RELEASE = "r";
    public static final Path LAUNCHER = Path.of("target/deploy/bin/deploy").toAbsolutePath();

    private static final List<String> INHERITED = List.of("PATH", "HOME", "JAVA_HOME", "LANG", "TMPDIR");

    private final String namespace = "e2e-" + UUID.randomUUID().toString().substring(0, 8);
    private final Path folder = Path.of("target/e2e", namespace).toAbsolutePath();
    private final Map<String, String> environment = new HashMap<>();
    private final List<Run> runs = new ArrayList<>();
    private final List<String> disposable = new ArrayList<>();

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        environment.putAll(System.getenv());
        environment.keySet().retainAll(INHERITED);
        env("KUBECONFIG", Sandbox.kubeconfig());
        env("KUBECACHEDIR", folder.resolve("kube-cache"));
        for (String home : List.of("HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME")) {
            env(home, folder.resolve(home));
        }
        renderWith(Helm.HELM4);
        Files.createDirectories(folder);
        // The server sets this label only from Kubernetes 1.21, and the tests' webhooks select by it.
        create("{apiVersion: v1, kind: Namespace, metadata: {name: %1$s, labels: {kubernetes.io/metadata.name: %1$s}}}"
                .formatted(namespace));
        deleteAfterwards("namespace/" + namespace);
        until("pods can be created", () -> exists("serviceaccount/default"));
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        runs.forEach(Run::kill);
        for (String object : disposable) {
            command("kubectl", "delete", object, "--wait=false", "--ignore-not-found")
                    .env("KUBECONFIG", Sandbox.kubeconfig())
                    .succeeds();
        }
    }

    /** Skips the test on a Kubernetes before 1.MINOR, which brought this feature. */
    public void assumeKubernetes(int minor, String feature) throws Exception {
        String version = Json.text(Json.parse(kubectl("get", "--raw=/version")), "/gitVersion");
        assumeTrue(minorOf(version) >= minor, feature + " needs Kubernetes 1." + minor);
    }

    public int minorVersionOf(Helm helm) throws Exception {
        return minorOf(command(helm.binary(), "version", "--short").succeeds().stdout());
    }

    private static int minorOf(String version) {
        return Integer.parseInt(version.split("[.+]", -1)[1]);
    }

    /** Unique, so also a good part of the name of anything cluster-wide. */
    public String namespace() {
        return namespace;
    }

    /** The working directory of every command. */
    public Path folder() {
        return folder;
    }

    /** Sets a variable for every later command. */
    public void env(String name, Object value) {
        environment.put(name, value.toString());
    }

    public void renderWith(Helm helm) {
        env("DEPLOY_HELM_BINARY", helm.binary());
    }

    /** Has a cluster-wide object, such as {@code crd/NAME}, deleted when the test ends. */
    public void deleteAfterwards(String object) {
        disposable.add(object);
    }

    public Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    /** Writes a new chart, {@code demo} 1.0.0, with these templates. */
    public Chart chart(String... templates) throws IOException {
        Chart chart = new Chart(Files.createTempDirectory(folder, "chart-"))
                .with("Chart.yaml", "apiVersion: v2\nname: demo\nversion: 1.0.0\n");
        for (int i = 0; i < templates.length; i++) {
            chart.with("templates/" + i + ".yaml", templates[i]);
        }
        return chart;
    }

    /** Any program, with nothing added to its arguments. */
    public Command command(Object... words) {
        return new Command(environment, folder, runs::add).args(words);
    }

    /** The built launcher, in this namespace. */
    public Command deploy(Object... arguments) {
        return command(LAUNCHER).args(arguments).args("-n", namespace);
    }

    /** Helm itself, in this namespace. */
    public Command helm(Helm helm, Object... arguments) {
        return command(helm.binary()).args(arguments).args("-n", namespace);
    }

    /** Installs or upgrades {@link #RELEASE} with {@code --wait}; later flags win. */
    public Command upgrade(Chart chart, Object... flags) {
        return deploy("upgrade", "--install", RELEASE, chart, "--wait", "--timeout=2m")
                .args(flags);
    }

    /** The stored revisions of {@link #RELEASE}. */
    public Records records() {
        return new Records(this, RELEASE);
    }

    /** Runs kubectl in this namespace, expects success and returns its stdout. */
    public String kubectl(Object... arguments) throws Exception {
        return command("kubectl", "-n", namespace).args(arguments).succeeds().stdout();
    }

    /** Creates objects behind the release's back. */
    public void create(String yaml) throws Exception {
        command("kubectl", "-n", namespace, "create", "-f", "-").stdin(yaml).succeeds();
    }

    /** An object such as {@code deployment/web}, or a missing node if there is none. */
    public JsonNode get(String object) throws Exception {
        return Json.parse(kubectl("get", object, "-o", "json", "--ignore-not-found"));
    }

    public boolean exists(String object) throws Exception {
        return !get(object).isMissingNode();
    }

    /** The objects of a kind that match a label selector, by name. */
    public List<JsonNode> list(String kind, String selector) throws Exception {
        return Json.items(Json.parse(kubectl("get", kind, "-l", selector, "-o", "json")), "/items");
    }

    /** The image tags of the matching pods that are ready and not terminating, by pod name. */
    public List<String> serving(String selector) throws Exception {
        return list("pods", selector).stream()
                .filter(pod -> pod.at("/metadata/deletionTimestamp").isMissingNode())
                .filter(pod -> Json.items(pod, "/status/conditions").stream().anyMatch(Scenario::saysReady))
                .map(pod -> Json.text(pod, "/spec/containers/0/image").replaceFirst(".*:", ""))
                .toList();
    }

    /** Polls for up to 90 seconds. */
    public void until(String what, Callable<Boolean> holds) throws Exception {
        Instant deadline = Instant.now().plusSeconds(90);
        while (!holds.call()) {
            if (Instant.now().isAfter(deadline)) {
                fail("Waited in vain until %s; the commands' output is in %s", what, folder);
            }
            Thread.sleep(300);
        }
    }

    private static boolean saysReady(JsonNode condition) {
        return Json.text(condition, "/type").equals("Ready")
                && Json.text(condition, "/status").equals("True");
    }
}
