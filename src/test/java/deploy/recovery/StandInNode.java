package deploy.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.e2e.Sandbox;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Selector;
import deploy.kube.Transport;
import deploy.kube.Transport.Request;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.util.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Reports each pod of a namespace as ready, and offers volumes, without running a container. The controllers that own,
 * adopt and collect pods and PVCs are the real ones, and a case takes seconds less.
 */
final class StandInNode implements AutoCloseable {
    /** Keeps a pod away from the real node. */
    static final String POD_FIELDS = "schedulerName: stand-in,";

    private static final ApiResource VOLUMES =
            new ApiResource("v1", "PersistentVolume", "persistentvolumes", false, true);
    private static final String JSON = "application/json";
    private static final String READY = """
            {"status": {"phase": "Running",
              "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "%1$s"},
                {"type": "ContainersReady", "status": "True", "lastTransitionTime": "%1$s"}],
              "containerStatuses": [{"name": "main", "image": "%2$s:1", "imageID": "", "restartCount": 0,
                "ready": true, "started": true, "state": {"running": {"startedAt": "%1$s"}}}]}}
            """;

    private final KubeClient cluster;
    private final Transport transport;
    private final String namespace;
    private final InputStream podEvents;
    private int volumes;

    /** The storage class, which allows expansion, is named after the namespace. */
    StandInNode(SweepBench bench, String namespace) throws IOException {
        this.cluster = bench.cluster();
        this.transport = bench.transport();
        this.namespace = namespace;
        cluster.writer()
                .create(
                        ApiResource.STORAGE_CLASSES,
                        parse(Samples.object(
                                "storage.k8s.io/v1",
                                "StorageClass",
                                namespace,
                                "provisioner: example.com/none\nallowVolumeExpansion: true")));
        podEvents = transport.stream(
                        new Request("GET", pods() + "?watch=true&timeoutSeconds=7200", JSON, JSON, new byte[0]))
                .body();
        Thread kubelet = new Thread(this::reportPods, "stand-in node");
        kubelet.setDaemon(true);
        kubelet.start();
    }

    /** Replaces the volumes of the last case. Wait for {@link #volumesAreAvailable}, or a PVC binds 15 s late. */
    void offerVolumes(int count) {
        deleteVolumes();
        for (int i = 0; i < count; i++) {
            cluster.writer().create(VOLUMES, parse("""
                    apiVersion: v1
                    kind: PersistentVolume
                    metadata: {name: %1$s-%2$d, labels: {sweep: %1$s}}
                    spec: {storageClassName: %1$s, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /unused}}
                    """.formatted(namespace, volumes++)));
        }
    }

    boolean volumesAreAvailable() {
        return volumes().stream()
                .allMatch(volume ->
                        volume.isTerminating() || volume.text("/status/phase").equals("Available"));
    }

    private List<KubeObject> volumes() {
        return cluster.list(VOLUMES, "", Selector.ALL).stream()
                .filter(volume -> volume.label("sweep").equals(namespace))
                .toList();
    }

    private void deleteVolumes() {
        volumes().forEach(volume -> cluster.writer().delete(VOLUMES, volume, KubeClient.Cascade.BACKGROUND));
    }

    private void reportPods() {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(podEvents, UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                JsonNode event = Json.parse(line);
                if (Json.text(event, "/type").equals("ADDED")) {
                    reportReady(Json.text(event, "/object/metadata/name"));
                }
            }
        } catch (IOException closed) {
            // Were it anything else, the next case would fail for want of ready pods.
        }
    }

    /** As ready for an hour, since a {@link HurriedClock} falls behind. */
    private void reportReady(String pod) throws IOException {
        Instant since = Instant.now().minus(1, ChronoUnit.HOURS).truncatedTo(ChronoUnit.SECONDS);
        byte[] patch = READY.formatted(since, Sandbox.IMAGE).getBytes(UTF_8);
        transport
                .send(new Request("PATCH", pods() + "/" + pod + "/status", JSON, "application/merge-patch+json", patch))
                .body()
                .close();
    }

    private String pods() {
        return "/api/v1/namespaces/" + namespace + "/pods";
    }

    private static KubeObject parse(String yaml) {
        return Manifest.objects(yaml).get(0);
    }

    @Override
    public void close() throws IOException {
        podEvents.close();
        deleteVolumes();
        cluster.get(ApiResource.STORAGE_CLASSES, "", namespace)
                .ifPresent(found ->
                        cluster.writer().delete(ApiResource.STORAGE_CLASSES, found, KubeClient.Cascade.BACKGROUND));
    }
}
