package deploy.release;

import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.util.Lists;
import java.util.Comparator;
import java.util.List;

/** Finds all the releases of a namespace, or of the cluster, in one list that fetches no record's content. */
public record ReleaseIndex(RunContext context, StorageDriver driver) {
    /** How many releases to work on at once, since each one's record is in memory meanwhile. */
    public static final int AT_ONCE = 32;

    /** A history whose revisions fetch their content when it is asked for. */
    public record Entry(ReleaseStore store, List<KubeObject> records) {
        /** Each call gives a new one, so that the content of many releases is not held at once. */
        public History history() {
            return store.outlineOf(records);
        }
    }

    /** @param namespace empty for all */
    public List<Entry> in(String namespace) {
        List<KubeObject> records = Lists.filter(
                context.cluster().listMetadata(driver.resource(), namespace, Selector.byLabels("owner=helm")),
                record -> record.name().startsWith("sh.helm.release.v1." + record.label("name") + ".v")
                        && ReleaseId.isName(record.label("name")));
        Comparator<KubeObject> order =
                Comparator.comparing(KubeObject::namespace).thenComparing(record -> record.label("name"));
        return Lists.map(
                Lists.groups(Lists.sorted(records, order), ReleaseIndex::id),
                same -> new Entry(store(id(same.get(0))), same));
    }

    /** A store for reading. */
    public ReleaseStore store(ReleaseId id) {
        return new ReleaseStore(context, driver, id, RunInfo.decode("{}"), error -> error);
    }

    private static ReleaseId id(KubeObject record) {
        return new ReleaseId(record.label("name"), record.namespace());
    }
}
