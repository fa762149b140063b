package deploy.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.cli.Cli;
import deploy.cli.Host;
import deploy.e2e.Helm;
import deploy.e2e.Sandbox;
import deploy.e2e.Scenario;
import deploy.helm.HelmProcess;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.kube.Throttle;
import deploy.kube.Transport;
import deploy.kube.config.Connection;
import deploy.kube.config.KubeOptions;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.recovery.FaultyWire.Call;
import deploy.release.lock.LockTiming;
import deploy.report.Events;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Runs commands in this JVM, in one namespace that is emptied between cases, so that a case costs about a second. */
final class SweepBench implements AutoCloseable {
    record Outcome(int exitCode, String output, List<Call> calls) {}

    /** No heartbeat falls within a run, so that every run makes the same requests. */
    private static final LockTiming SLOW = new LockTiming(Duration.ofMinutes(5), Duration.ofMinutes(20));

    private static final LockTiming QUICK = new LockTiming(Duration.ofSeconds(1), Duration.ofSeconds(3));

    /** A run on the {@link HurriedClock} would take ten minutes to reach its timeout. */
    private static final Executor TOO_LATE = CompletableFuture.delayedExecutor(90, TimeUnit.SECONDS);

    private static final Set<String> NOT_OURS = Set.of("kube-root-ca.crt");

    /** The real Helm, asked each question once. Its requests do not pass the wire, so the sweep loses nothing. */
    private static final String REMEMBERING_HELM = """
            #!/bin/sh
            records=$(sed -E 's/"[0-9-]{10}T[^"]*"/"2020-01-01T00:00:00Z"/g' "$HELM_MEMORY_DRIVER_DATA")
            answer=$0.$(printf %%s "$* $records" | cksum | tr ' ' -)
            if [ ! -f "$answer" ]; then
              printf %%s "$records" | HELM_MEMORY_DRIVER_DATA=/dev/stdin '%s' "$@" > "$answer.$$" && mv "$answer.$$" "$answer" || exit
            fi
            exec cat "$answer"
            """;

    private final String namespace;
    private final List<ApiResource> kinds;
    private final Path helm;
    private final Map<String, String> environment;
    private final Connection connection;
    private final KubeClient cluster;

    /** @param kinds those that the cases use, owners before what they own */
    SweepBench(Scenario scenario, List<ApiResource> kinds) throws IOException {
        this.kinds = kinds;
        namespace = scenario.namespace();
        helm = scenario.file("helm", REMEMBERING_HELM.formatted(Helm.HELM4.binary()));
        Files.setPosixFilePermissions(helm, PosixFilePermissions.fromString("rwx------"));
        environment = Map.of(
                "PATH", System.getenv("PATH"),
                "HOME", scenario.folder().toString(),
                "KUBECONFIG", Sandbox.kubeconfig().toString());
        connection = Connection.open(
                new KubeOptions("", "", "", "", "", "", "", List.of(), "", false), environment, new Events(List.of()));
        Events unheard = new Events(List.of());
        cluster = RunContext.of(
                        connection,
                        new Throttle(0, 0),
                        unheard,
                        new StopSignal(),
                        Clock.systemUTC(),
                        Duration.ofMinutes(1))
                .cluster();
    }

    Outcome run(List<String> words, Map<Call, Fault> faults) {
        return run(words, faults, SLOW);
    }

    /** Takes over from a dead holder within a second or so. */
    Outcome runAgain(List<String> words) {
        return run(words, Map.of(), QUICK);
    }

    private Outcome run(List<String> words, Map<Call, Fault> faults, LockTiming timing) {
        AtomicReference<Cli> cli = new AtomicReference<>();
        FaultyWire wire = new FaultyWire(
                new StandInPorts(connection, cluster),
                faults,
                signal -> cli.get().signal(signal));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Host.Outlet outlet = new Host.Outlet(new PrintStream(output, true, UTF_8), false);
        cli.set(new Cli(new Host(
                new HelmProcess(helm.toString(), environment),
                environment,
                InputStream.nullInputStream(),
                outlet,
                outlet,
                timing.equals(QUICK) ? new HurriedClock(wire::looksAtRecords) : Clock.systemUTC(),
                timing,
                unused -> {
                    unused.close();
                    return wire;
                })));
        CompletableFuture<Void> watchdog =
                CompletableFuture.runAsync(() -> cli.get().signal("SIGALRM"), TOO_LATE);
        int exitCode = cli.get()
                .run(Stream.concat(words.stream(), Stream.of("-n", namespace, "--timeout=1m"))
                        .toList());
        watchdog.cancel(false);
        return new Outcome(exitCode, output.toString(UTF_8), wire.calls());
    }

    /** Records included. */
    List<KubeObject> objects() {
        return Parallel.map(kinds, kind -> cluster.list(kind, namespace, Selector.ALL)).stream()
                .flatMap(List::stream)
                .filter(object -> !NOT_OURS.contains(object.name()))
                // Before Kubernetes 1.24, each ServiceAccount gets a Secret.
                .filter(object -> !object.text("/type").equals("kubernetes.io/service-account-token"))
                .toList();
    }

    void empty() {
        for (List<KubeObject> left = objects(); !left.isEmpty(); left = objects()) {
            left.forEach(object -> cluster.writer().delete(resource(object), object, KubeClient.Cascade.BACKGROUND));
        }
    }

    /** For what a case does behind the release's back. It does not pass the wire. */
    KubeClient cluster() {
        return cluster;
    }

    Transport transport() {
        return connection;
    }

    void create(String yaml) {
        for (KubeObject object : Manifest.objects(yaml)) {
            cluster.writer()
                    .create(
                            resource(object),
                            object.edit(json -> json.withObject("/metadata").put("namespace", namespace)));
        }
    }

    /** As the autoscaler's controller does. */
    void scale(KubeObject workload, int replicas) throws IOException {
        String path = "/apis/apps/v1/namespaces/%s/%s/%s/scale?fieldManager=kube-controller-manager"
                .formatted(namespace, resource(workload).plural(), workload.name());
        byte[] patch = ("{\"spec\": {\"replicas\": " + replicas + "}}").getBytes(UTF_8);
        connection
                .send(new Transport.Request("PATCH", path, "application/json", "application/merge-patch+json", patch))
                .body()
                .close();
    }

    void giveToAnotherRelease(String configMap) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").put("meta.helm.sh/release-name", "another");
        cluster.writer()
                .mergePatch(
                        ApiResource.CONFIG_MAPS,
                        cluster.get(ApiResource.CONFIG_MAPS, namespace, configMap)
                                .orElseThrow(),
                        patch);
    }

    /** The statuses of the records among the objects, oldest first. */
    static List<String> history(List<KubeObject> objects) {
        return objects.stream()
                .filter(SweepBench::isRecord)
                .sorted(Comparator.comparing(record -> Integer.valueOf(record.label("version"))))
                .map(record -> record.label("status"))
                .toList();
    }

    static boolean isRecord(KubeObject object) {
        return object.label("owner").equals("helm");
    }

    private ApiResource resource(KubeObject object) {
        return kinds.stream().filter(kind -> object.is(kind.kind())).findFirst().orElseThrow();
    }

    @Override
    public void close() {
        connection.close();
    }
}
