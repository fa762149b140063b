package deploy.fake;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.util.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/**
 * A cluster in memory, and the commands of one release in it. Register it as an extension, or close it.
 *
 * <p>An object is named "Kind/name", or "Kind/namespace/name" outside the release's namespace.
 */
public final class FakeCluster implements AfterEachCallback, AutoCloseable {
    public static final String RELEASE = "r";
    public static final String NAMESPACE = "apps";

    /** The transport is replaced, so this address is never dialled. */
    private static final String KUBECONFIG = """
            apiVersion: v1
            kind: Config
            current-context: fake
            contexts: [{name: fake, context: {cluster: fake, user: fake, namespace: %s}}]
            clusters: [{name: fake, cluster: {server: "http://127.0.0.1:1"}}]
            users: [{name: fake, user: {}}]
            """.formatted(NAMESPACE);

    private record FaultRule(Predicate<ApiCall> which, RequestFault fault) {}

    final FakeApiServer server = new FakeApiServer();
    private final List<FaultRule> faults = new CopyOnWriteArrayList<>();
    private final List<FakeRun> runs = new CopyOnWriteArrayList<>();
    private final Path kubeconfig;

    private final Map<String, String> variables = new HashMap<>();

    public FakeCluster() {
        try {
            kubeconfig = Files.writeString(Files.createTempFile("fake", ".kubeconfig"), KUBECONFIG);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        create(ChartObjects.namespace(NAMESPACE));
    }

    /** Runs {@code upgrade --install} to its end. */
    public FakeRun upgrade(FakeChart chart, String... flags) {
        return run(chart, join(flags, "upgrade", "--install", RELEASE, "repo/chart"));
    }

    public FakeRun plan(FakeChart chart, String... flags) {
        return run(chart, join(flags, "plan", RELEASE, "repo/chart"));
    }

    public FakeRun rollback(String... revisionAndFlags) {
        return run(FakeChart.chart(), join(revisionAndFlags, "rollback", RELEASE));
    }

    public FakeRun uninstall(String... flags) {
        return run(FakeChart.chart(), join(flags, "uninstall", RELEASE));
    }

    /** Runs any command line to its end. Whatever chart it names, Helm renders this one. */
    public FakeRun run(FakeChart chart, String... words) {
        FakeRun run = start(chart, FakeRun.Locking.ALONE, words);
        run.exitCode();
        return run;
    }

    /** Starts {@code upgrade --install}, with a quick heartbeat, and returns at once. */
    public FakeRun startUpgrade(FakeChart chart, String... flags) {
        return start(chart, join(flags, "upgrade", "--install", RELEASE, "repo/chart"));
    }

    public FakeRun start(FakeChart chart, String... words) {
        return start(chart, FakeRun.Locking.CONTESTED, words);
    }

    private FakeRun start(FakeChart chart, FakeRun.Locking usual, String... words) {
        boolean rival = runs.stream().anyMatch(run -> run.isRunning() && !run.wasKilled());
        boolean locked =
                all("Secret").stream().anyMatch(secret -> secret.label("status").matches("pending-.*|uninstalling"));
        FakeRun run = new FakeRun(
                this,
                chart,
                List.of(words),
                rival ? FakeRun.Locking.CONTESTED : locked ? FakeRun.Locking.TAKEOVER : usual);
        runs.add(run);
        run.start();
        return run;
    }

    private static String[] join(String[] flags, String... command) {
        return Stream.concat(Stream.of(command), Stream.of(flags)).toArray(String[]::new);
    }

    public void setVariable(String name, String value) {
        variables.put(name, value);
    }

    Map<String, String> environment() {
        Map<String, String> all = new HashMap<>(Map.of("KUBECONFIG", kubeconfig.toString(), "DEPLOY_STABLE_FOR", "0s"));
        all.putAll(variables);
        return all;
    }

    public Optional<KubeObject> find(String ref) {
        return all(ref.substring(0, ref.indexOf('/'))).stream()
                .filter(object -> ObjectStore.ref(object).equals(ref))
                .findFirst();
    }

    public KubeObject get(String ref) {
        return find(ref).orElseThrow(() -> new AssertionError(ref + " does not exist. The runs were:\n" + runs));
    }

    public boolean has(String ref) {
        return find(ref).isPresent();
    }

    public List<KubeObject> all(String kind) {
        return server.read(() -> server.store.all(kind));
    }

    /** Everything but the release's namespace, records, pods and ReplicaSets. */
    public List<String> objects() {
        return refs(server.read(server.store::all));
    }

    /** Each of {@link #objects} that has ever gone, in order, whether a run, the test or the garbage collector deleted it. */
    public List<String> deleted() {
        return refs(server.read(server.store::removed));
    }

    private static List<String> refs(List<KubeObject> objects) {
        return objects.stream()
                .map(ObjectStore::ref)
                .filter(ref -> !ref.matches("(Pod|ReplicaSet)/.*|.*/sh\\.helm\\.release\\..*|Namespace/" + NAMESPACE))
                .toList();
    }

    /** The release's records, oldest first: "1 superseded", "2 deployed". */
    public List<String> history() {
        return all("Secret").stream()
                .filter(secret -> ObjectStore.ref(secret).startsWith(recordRef("")))
                .sorted(Comparator.comparing(secret -> Integer.valueOf(secret.label("version"))))
                .map(secret -> secret.label("version") + " " + secret.label("status"))
                .toList();
    }

    public static String recordRef(int revision) {
        return recordRef("" + revision);
    }

    private static String recordRef(String revision) {
        return "Secret/sh.helm.release.v1." + RELEASE + ".v" + revision;
    }

    /** A revision's record, decoded. */
    public JsonNode record(int revision) {
        byte[] gzipped = Base64.getDecoder()
                .decode(Base64.getDecoder().decode(get(recordRef(revision)).text("/data/release")));
        try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(gzipped))) {
            return Json.parse(json.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates objects as a person would. */
    public void create(String yaml) {
        for (KubeObject object : Manifest.objects(yaml)) {
            server.change(() -> {
                ServedKind kind = server.kinds.of(object);
                KubeObject placed = kind.namespaced() && object.namespace().isEmpty()
                        ? object.edit(
                                json -> json.withObjectProperty("metadata").put("namespace", NAMESPACE))
                        : object;
                server.registry.create(kind, placed, "kubectl-create", false);
            });
        }
    }

    /** Sends a merge patch, written as YAML, as this field manager. A patch of the status alone goes to /status. */
    public void edit(String ref, String manager, String patch) {
        JsonNode changes = ChartObjects.parse(patch);
        server.change(() -> {
            KubeObject live = get(ref);
            ServedKind kind = server.kinds.of(live);
            String subresource = kind.hasStatus() && changes.has("status") && changes.size() == 1 ? "status" : "";
            server.registry.update(
                    kind, KubeObject.of(Patches.merge(live.json(), changes)), subresource, manager, false);
        });
    }

    public void delete(String ref) {
        server.change(() -> server.registry.delete(get(ref), "Background"));
    }

    /** Decides what becomes of this image's pods, the existing ones too. */
    public void setOutcome(String image, PodOutcome outcome) {
        server.change(() -> server.kubelet.setOutcome(image, outcome));
    }

    /** Decides what the pods answer through port forwarding. */
    public void serve(FakeTunnel.Server web) {
        server.web = web;
    }

    /** Spoils every matching request, until {@link #clearFaults}. */
    public void always(Predicate<ApiCall> which, RequestFault fault) {
        faults.add(new FaultRule(which, fault));
    }

    /** Spoils the next matching request. */
    public void once(Predicate<ApiCall> which, RequestFault fault) {
        always(ApiCall.nth(1, which), fault);
    }

    /** Takes RBAC verbs, such as "list,watch", on a kind away from every run. */
    public void deny(String verbs, String kind) {
        always(
                call -> call.kind().equals(kind) && List.of(verbs.split(",")).contains(call.verb()),
                RequestFault.forbid());
    }

    public void clearFaults() {
        faults.clear();
    }

    Optional<RequestFault> faultFor(ApiCall call) {
        return faults.stream()
                .filter(rule -> rule.which().test(call))
                .map(FaultRule::fault)
                .findFirst();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    @Override
    public void close() {
        runs.stream().filter(FakeRun::isRunning).forEach(FakeRun::kill);
        try {
            Files.deleteIfExists(kubeconfig);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
