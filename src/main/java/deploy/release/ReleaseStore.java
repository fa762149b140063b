package deploy.release;

import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.kube.KubeClient.Cascade;
import deploy.kube.KubeWriter;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** One release's records in the cluster. Only {@link #touch} takes a right that Helm does not need. */
public record ReleaseStore(
        RunContext context,
        KubeClient cluster,
        StorageDriver driver,
        ReleaseId id,
        RunInfo run,
        UnaryOperator<ApiException> explain) {
    /**
     * @param run is written into each new record
     * @param explain adds advice to the error of a write that admission blocks
     */
    public ReleaseStore(
            RunContext context, StorageDriver driver, ReleaseId id, RunInfo run, UnaryOperator<ApiException> explain) {
        this(context, context.cluster().withPriority(), driver, id, run, explain);
    }

    /** A view for writes that may fail, whose errors nobody reads. */
    public ReleaseStore withoutRetry() {
        return new ReleaseStore(context, cluster.withoutRetry(), driver, id, run, error -> error);
    }

    /** A view that waits only this long for a webhook that does not answer. */
    public ReleaseStore waitingForWebhooks(Duration patience) {
        Instant deadline = context.now().plus(patience);
        Predicate<ApiException> givesUp =
                error -> error.isWebhookDown() && !context.now().isBefore(deadline);
        return new ReleaseStore(context, cluster.withoutRetryOn(givesUp), driver, id, run, explain);
    }

    public History historyOf(ReleaseId other) {
        return new ReleaseStore(context, cluster, driver, other, run, explain).history();
    }

    /** Whether an admission webhook or policy would stop a write to this record. */
    public boolean isBlockedByAdmission(Revision revision) {
        KubeObject record =
                revision.stored().edit(json -> json.withObject("/metadata").remove("resourceVersion"));
        return tryUpdate(record).filter(ApiException::isBlockedByAdmission).isPresent();
    }

    /** The error that a dry run of the update gives. */
    private Optional<ApiException> tryUpdate(KubeObject record) {
        try {
            cluster.withoutRetry().dryRun().replace(driver.resource(), record);
            return Optional.empty();
        } catch (ApiException e) {
            return Optional.of(e);
        }
    }

    /** With the content of the revisions that are not superseded, which are the ones usually needed. */
    public History history() {
        Supplier<List<KubeObject>> current =
                Parallel.start(() -> cluster.list(driver.resource(), id.namespace(), selector(",status!=superseded")));
        List<KubeObject> all = cluster.listMetadata(driver.resource(), id.namespace(), selector(""));
        Map<String, KubeObject> byVersion =
                current.get().stream().collect(Collectors.toMap(ReleaseStore::versionKey, stored -> stored));
        return new History(Lists.map(
                all, metadata -> revision(metadata, Optional.ofNullable(byVersion.get(versionKey(metadata))))));
    }

    /** The history without the records' content, which is fetched when it is asked for. */
    public History outline() {
        return outlineOf(cluster.listMetadata(driver.resource(), id.namespace(), selector("")));
    }

    History outlineOf(List<KubeObject> records) {
        return new History(Lists.map(records, metadata -> revision(metadata, Optional.empty())));
    }

    /** Reads every revision with its content in one list, and keeps only what the function makes of each. */
    public <T> List<T> mapRevisions(Function<Revision, T> function) {
        List<KubeObject> records = cluster.list(driver.resource(), id.namespace(), selector(""));
        return Parallel.map(
                records,
                Runtime.getRuntime().availableProcessors(),
                stored -> function.apply(revision(stored, Optional.of(stored))));
    }

    public Optional<Revision> reread(int number) {
        return cluster.get(driver.resource(), id.namespace(), name(number))
                .map(stored -> revision(stored, Optional.of(stored)));
    }

    /** Whether the account could run an upgrade at all. It tries a dry run on revision 0, which never exists. */
    public boolean isWritable() {
        return tryUpdate(KubeObject.of(blank(0)))
                .filter(ApiException::isForbidden)
                .isEmpty();
    }

    private ObjectNode blank(int number) {
        ObjectNode json = Json.object()
                .put("apiVersion", "v1")
                .put("kind", driver.resource().kind());
        json.putObject("metadata").put("name", name(number)).put("namespace", id.namespace());
        return json;
    }

    /** A new record, as it would be stored. */
    public KubeObject draft(Release release, Map<String, String> labels, RecoveryState notes) {
        ObjectNode json = blank(release.revision());
        ObjectNode allLabels = json.withObject("/metadata/labels");
        labels.forEach(allLabels::put);
        allLabels
                .put("name", id.name())
                .put("owner", "helm")
                .put("version", String.valueOf(release.revision()))
                .put("status", release.status().word())
                .put("createdAt", String.valueOf(context.now().getEpochSecond()));
        note(json, notes);
        annotate(json, RunInfo.ANNOTATION, run.encode());
        if (driver == StorageDriver.SECRET) {
            json.put("type", "helm.sh/release.v1");
        }
        json.putObject("data").put("release", driver.wrap(SizeLimit.checked(release)));
        return KubeObject.of(json);
    }

    /** Creates the record with a POST, since only that fails when another run was first. */
    public Revision create(KubeObject draft, Release release) {
        return new Revision(driver, write(client -> client.create(driver.resource(), draft)), release);
    }

    /** The record with another content; only the labels change if the content is left out. */
    public KubeObject revised(
            Revision revision, ReleaseStatus status, Optional<Release> content, Consumer<ObjectNode> more) {
        return revision.stored().edit(json -> {
            json.withObject("/metadata").remove("managedFields");
            json.withObject("/metadata/labels")
                    .put("status", status.word())
                    .put("modifiedAt", String.valueOf(context.now().getEpochSecond()));
            content.ifPresent(
                    release -> json.withObjectProperty("data").put("release", driver.wrap(release.encoded())));
            more.accept(json);
        });
    }

    /** Fails with a conflict if the record has changed since it was read. */
    public Revision update(KubeObject revised, Optional<Release> content) {
        KubeObject stored = write(client -> client.replace(driver.resource(), revised));
        return content.map(release -> new Revision(driver, stored, release))
                .orElseGet(() -> revision(stored, Optional.of(stored)));
    }

    /**
     * Sets one annotation, without sending the content either way. Fails with a conflict as {@link #update} does. It
     * takes the right to patch, which Helm does not need.
     */
    public Revision touch(Revision revision, String annotation, String value) {
        KubeObject record = revision.stored();
        ObjectNode patch = Json.object().put("resourceVersion", record.resourceVersion());
        patch.putObject("annotations").put(annotation, value);
        patch.putObject("labels").put("modifiedAt", String.valueOf(context.now().getEpochSecond()));
        KubeObject answer = cluster.writer().mergePatchMetadata(driver.resource(), record, patch);
        return new Revision(
                driver, record.edit(json -> json.set("metadata", answer.at("/metadata"))), revision.release());
    }

    /** Gives a record that nobody holds another status. An empty description leaves the old one. */
    public Revision mark(Revision revision, ReleaseStatus status, String description) {
        Optional<Release> content = revision.releaseIfReadable()
                .map(release -> description.isEmpty() ? release.with(status) : release.with(status, description));
        return update(revised(revision, status, content, json -> unhold(json, status)), content);
    }

    /**
     * Call this before the first patch. Helm 4 takes over patched fields only if the deployed record does not say that
     * it was applied on the server, and that record stays the deployed one if this run fails.
     */
    public void dropApplyMethod(Revision deployed) {
        Optional<Release> content = deployed.releaseIfReadable()
                .filter(Release::isServerSideApplied)
                .map(Release::withoutApplyMethod);
        try {
            content.ifPresent(release -> waitingForWebhooks(Duration.ZERO)
                    .update(revised(deployed, deployed.status(), content, json -> {}), content));
        } catch (ApiException e) {
            // A conflict means that the record has been rewritten since, as before an undo by this very run.
            if (!e.isConflict()) {
                context.events()
                        .warn("could not update revision " + deployed.number()
                                + ", so Helm 4 may need --force-conflicts if this run fails: " + e.getMessage());
            }
        }
    }

    public void delete(Revision revision) {
        write(client -> {
            client.delete(driver.resource(), revision.metadata(), Cascade.BACKGROUND);
            return revision.metadata();
        });
    }

    private KubeObject write(Function<KubeWriter, KubeObject> request) {
        try {
            return request.apply(cluster.writer());
        } catch (ApiException e) {
            throw e.isBlockedByAdmission() ? explain.apply(e) : e;
        }
    }

    /** Stores the recovery state in a record. */
    public static void note(ObjectNode record, RecoveryState state) {
        annotate(record, Revision.NOTES, state.encode());
        ObjectNode labels = record.withObject("/metadata/labels").put(Revision.HAS_LEFTOVERS, "true");
        if (state.leftovers().objects().isEmpty()) {
            labels.remove(Revision.HAS_LEFTOVERS);
        }
    }

    /** Sets the replacements that are under way. Throws if the record has no room for them. */
    public void setReplacements(ObjectNode record, Release release, List<Replacement> replacements) {
        ObjectNode data = record.withObjectProperty("data");
        data.remove(Replacement.DATA_KEY);
        if (replacements.isEmpty()) {
            return;
        }
        String encoded = Replacement.encode(replacements);
        if (!SizeLimit.hasRoomFor(encoded + driver.unwrap(KubeObject.of(record), Adoption.DATA_KEY), release)) {
            throw new DeployException("the release's record has no room to store the replacement of "
                    + replacements.get(replacements.size() - 1).successor().id()
                    + "; delete that object yourself, and run again");
        }
        data.put(Replacement.DATA_KEY, driver.wrap(encoded));
    }

    /** Adds the adoptions to a record if they fit. A ConfigMap record gets none that holds a Secret's content. */
    public void attach(ObjectNode record, Release release, List<Adoption> adoptions) {
        String encoded = Adoption.encode(Lists.filter(
                adoptions, each -> driver == StorageDriver.SECRET || !each.id().is("Secret")));
        if (SizeLimit.hasRoomFor(encoded, release)) {
            record.withObjectProperty("data").put(Adoption.DATA_KEY, driver.wrap(encoded));
        }
    }

    /** Notes the time at which a revision has ended, if this run made it. */
    public void noteEnd(ObjectNode record) {
        if (RunInfo.decode(KubeObject.of(record).annotation(RunInfo.ANNOTATION)).equals(run)) {
            annotate(record, RunInfo.ANNOTATION, run.ended(context.now()).encode());
        }
    }

    public static void unhold(ObjectNode json, ReleaseStatus status) {
        annotate(json, Revision.HOLDER, status == ReleaseStatus.UNINSTALLING ? Revision.NOBODY : "");
        annotate(json, Revision.HEARTBEAT, "");
    }

    /** An empty value removes the annotation. */
    public static void annotate(ObjectNode json, String key, String value) {
        ObjectNode annotations = json.withObject("/metadata/annotations").put(key, value);
        if (value.isEmpty()) {
            annotations.remove(key);
        }
    }

    private Revision revision(KubeObject metadata, Optional<KubeObject> stored) {
        return new Revision(
                driver,
                metadata,
                () -> stored.or(() -> cluster.get(driver.resource(), id.namespace(), metadata.name()))
                        .orElseThrow(() -> new DeployException(metadata.id() + " was deleted by another run")));
    }

    private Selector selector(String more) {
        return Selector.byLabels("owner=helm,name=" + id.name() + more);
    }

    private String name(int number) {
        return "sh.helm.release.v1." + id.name() + ".v" + number;
    }

    private static String versionKey(KubeObject stored) {
        return stored.name() + "@" + stored.resourceVersion();
    }
}
