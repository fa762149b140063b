package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Transport.Request;
import deploy.kube.Transport.Response;
import deploy.report.Event;
import deploy.report.Events;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server, a folder and an environment of the test's own, and kubeconfigs that lead there. */
@Timeout(60)
abstract class Loopback {
    static final Identity SERVER = Identity.AUTHORITY.issue("server", "127.0.0.1", "api.example.test", "kubernetes");
    static final String TRUST = "certificate-authority-data: " + Identity.base64(Identity.AUTHORITY.certificate());
    static final Request GET = new Request("GET", "/version", "application/json", "", new byte[0]);

    @TempDir
    Path folder;

    ApiServer server;
    Timeouts timeouts = Timeouts.DEFAULT;
    final Map<String, String> environment = new HashMap<>();
    final ExecutorService threads = Executors.newCachedThreadPool();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void startServer() {
        server = closing(ApiServer.http2(SERVER));
        environment.put("HOME", folder.toString());
        environment.put("PATH", "/usr/bin:/bin");
    }

    @AfterEach
    void closeAll() throws Exception {
        threads.shutdownNow();
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    String url() {
        return "https://127.0.0.1:" + server.port();
    }

    /** The fields of a cluster that trusts the test's server. */
    String cluster() {
        return cluster(url());
    }

    static String cluster(String url) {
        return "server: '" + url + "', " + TRUST;
    }

    static String kubeconfig(String cluster, String user) {
        return """
                apiVersion: v1
                kind: Config
                current-context: main
                contexts: [{name: main, context: {cluster: main, user: main}}]
                clusters: [{name: main, cluster: {%s}}]
                users: [{name: main, user: {%s}}]
                """.formatted(cluster, user);
    }

    Path write(String name, String content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, content);
    }

    Path script(String name, String body) throws IOException {
        return Files.setPosixFilePermissions(
                write(name, "#!/bin/sh\n" + body), PosixFilePermissions.fromString("rwx------"));
    }

    Connection connect(String cluster, String user, String... flags) throws IOException {
        environment.put("KUBECONFIG", write("config", kubeconfig(cluster, user)).toString());
        return open(flags);
    }

    /** The folder "pod" stands for the service account's mount. */
    final List<Event> reported = new CopyOnWriteArrayList<>();

    final Events events = new Events(List.of(reported::add));

    /** How far the connection's clock is ahead. */
    volatile Duration skipped = Duration.ZERO;

    Connection open(String... flags) {
        InstantSource clock = () -> Instant.now().plus(skipped);
        InClusterConfig pod = new InClusterConfig(folder.resolve("pod"), environment);
        KubeContext target =
                KubeContext.resolve(options(flags), environment, pod, clock.withZone(ZoneOffset.UTC), events);
        return closing(new Connection(target, environment, timeouts));
    }

    /** Helm's flags, each written as --name=value. */
    static KubeOptions options(String... flags) {
        return new KubeOptions(
                value(flags, "--kubeconfig"),
                value(flags, "--kube-context"),
                value(flags, "--namespace"),
                value(flags, "--kube-apiserver"),
                value(flags, "--kube-token"),
                value(flags, "--kube-ca-file"),
                value(flags, "--kube-as-user"),
                values(flags, "--kube-as-group"),
                value(flags, "--kube-tls-server-name"),
                value(flags, "--kube-insecure-skip-tls-verify").equals("true"));
    }

    /** What the server saw of one request. */
    ApiServer.Seen seen(Connection connection) throws IOException {
        server.seen.clear();
        connection.send(GET);
        return server.last();
    }

    <T> List<Future<T>> atOnce(int count, Callable<T> call) throws InterruptedException {
        return threads.invokeAll(Collections.nCopies(count, call));
    }

    static String text(Response response) throws IOException {
        return new String(response.body().readAllBytes(), UTF_8);
    }

    private static String value(String[] flags, String name) {
        return String.join("", values(flags, name));
    }

    private static List<String> values(String[] flags, String name) {
        return List.of(flags).stream()
                .filter(flag -> flag.startsWith(name + "="))
                .map(flag -> flag.substring(name.length() + 1))
                .toList();
    }
}
