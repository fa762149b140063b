package deploy.recovery;

import static deploy.e2e.Manifests.configMap;
import static deploy.recovery.Samples.annotated;
import static deploy.recovery.Samples.object;

import java.util.List;

/** The operations that take several writes, each with the two charts between which an upgrade needs it. */
enum MultiWrite {
    GROW_STATEFUL_SET("StatefulSet"),
    RECREATE_STATEFUL_SET("StatefulSet"),
    RECREATE_WITH_NEW_SELECTOR("StatefulSet"),
    PRUNE_STATEFUL_SET("StatefulSet"),
    RECREATE_DEPLOYMENT("Deployment"),
    REPLACE_HOOK("ConfigMap"),
    RECREATE_SERVICE("Service"),
    RECREATE_CONFIG_MAP("ConfigMap");

    /** The name of the object that is deleted, and of any workload. */
    static final String NAME = "web";

    /** Of every workload. Under an autoscaler the chart does not say so, and a new object would get one. */
    static final int REPLICAS = 2;

    final String kind;

    MultiWrite(String kind) {
        this.kind = kind;
    }

    /** @param freeAddress a cluster IP that no other Service has */
    String chart(boolean next, String storageClass, String freeAddress) {
        String version = next ? "2" : "1";
        return switch (this) {
            case GROW_STATEFUL_SET ->
                autoscaled(statefulSet("whenScaled: Delete", "web", version + "Gi", storageClass));
            case RECREATE_STATEFUL_SET ->
                autoscaled(
                        statefulSet("whenScaled: Delete, whenDeleted: Delete", "web-" + version, "1Gi", storageClass));
            case RECREATE_WITH_NEW_SELECTOR ->
                statefulSet("whenScaled: Delete", "web", "1Gi", storageClass)
                                .replace("{app: web}", "{app: web, version: v" + version + "}")
                        + front(version);
            case PRUNE_STATEFUL_SET ->
                configMap("settings", version)
                        + (next ? "" : "---\n" + statefulSet("whenDeleted: Delete", "web", "1Gi", storageClass));
            case RECREATE_DEPLOYMENT ->
                autoscaled(workload("").replace("{app: web}", "{app: web, version: v" + version + "}"))
                        + front(version);
            case REPLACE_HOOK ->
                annotated(configMap(NAME, version), "helm.sh/hook: 'pre-install,pre-upgrade'") + "---\n"
                        + workload("envFrom: [{configMapRef: {name: web}}],");
            case RECREATE_SERVICE ->
                Samples.service(
                        NAME, "selector: {app: web}, ports: [{port: 80}], clusterIP: " + (next ? freeAddress : "None"));
            case RECREATE_CONFIG_MAP -> configMap(NAME, version) + "immutable: true\n";
        };
    }

    List<String> flags() {
        return name().startsWith("RECREATE") ? List.of("--recreate-on-immutable") : List.of();
    }

    boolean isAutoscaled() {
        return this == GROW_STATEFUL_SET || this == RECREATE_STATEFUL_SET || this == RECREATE_DEPLOYMENT;
    }

    boolean hasPvcs() {
        return kind.equals("StatefulSet");
    }

    /** The chart asks for that, with {@code whenDeleted: Delete}. */
    boolean uninstallMayDeletePvcs() {
        return this == RECREATE_STATEFUL_SET || this == PRUNE_STATEFUL_SET;
    }

    boolean hasSuccessor() {
        return this != PRUNE_STATEFUL_SET;
    }

    boolean keepsItsPods() {
        return this != PRUNE_STATEFUL_SET && this != RECREATE_DEPLOYMENT && this != RECREATE_WITH_NEW_SELECTOR;
    }

    /** It is headless, so that it is the same after each install. */
    private static String front(String version) {
        return "---\n" + Samples.service("front", "clusterIP: None, selector: {app: web, version: v" + version + "}");
    }

    private String autoscaled(String workload) {
        return workload.replace("  replicas: " + REPLICAS + "\n", "") + "---\n"
                + object(
                        "autoscaling/v1",
                        "HorizontalPodAutoscaler",
                        NAME,
                        "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: %s, name: web}, maxReplicas: 5}"
                                .formatted(kind));
    }

    private static String statefulSet(String retention, String service, String size, String storageClass) {
        return workload("").replace("Deployment", "StatefulSet").stripTrailing() + "\n"
                + """
                  serviceName: %s
                  persistentVolumeClaimRetentionPolicy: {%s}
                  volumeClaimTemplates:
                    - metadata: {name: data}
                      spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}
                """.formatted(service, retention, storageClass, size);
    }

    private static String workload(String containerFields) {
        return Samples.workload(
                NAME, REPLICAS, StandInNode.POD_FIELDS, containerFields + " readinessProbe: {tcpSocket: {port: 80}},");
    }
}
