package deploy.graph;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A pod, or an object with a pod template. It says which pods and PVCs are that object's. */
public record Workload(KubeObject object) {
    public static Optional<Workload> of(KubeObject object) {
        return object.podSpec().isObject() ? Optional.of(new Workload(object)) : Optional.empty();
    }

    /** The images of these objects' containers, each once. */
    public static List<String> images(List<KubeObject> objects) {
        return objects.stream()
                .flatMap(object -> Json.texts(object.podSpec(), "/containers", "/image").stream())
                .distinct()
                .toList();
    }

    public ObjectId id() {
        return object.id();
    }

    /** The pod template, which has a metadata and a spec as a pod has. */
    public JsonNode template() {
        return object.at(
                object.is("Pod") ? "" : object.is("CronJob") ? "/spec/jobTemplate/spec/template" : "/spec/template");
    }

    public Map<String, String> podLabels() {
        return Json.strings(template(), "/metadata/labels");
    }

    public String serviceAccount() {
        return Stream.of("/serviceAccountName", "/serviceAccount")
                .map(field -> Json.text(object.podSpec(), field))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("default");
    }

    public boolean wantsPods() {
        return object.number("/spec/replicas", 1) > 0
                && object.number("/spec/parallelism", 1) > 0
                && !object.flag("/spec/suspend");
    }

    /** Whether its controller keeps pods running and updates them. A custom resource shows that by its selector. */
    public boolean isLongRunning() {
        return id().isCustom()
                ? object.at("/spec/selector").isObject()
                : Stream.of("Deployment", "StatefulSet", "DaemonSet").anyMatch(object::is);
    }

    /** Whether a new pod template makes the controller replace pods. */
    public boolean rollsPods() {
        return isLongRunning()
                && !object.flag("/spec/paused")
                && !object.text("/spec/updateStrategy/type").equals("OnDelete")
                && object.number("/spec/updateStrategy/rollingUpdate/partition", 0)
                        < Math.max(1, object.number("/spec/replicas", 1));
    }

    /** A label selector, in the API's syntax, that matches at least all of its pods. */
    public String podSelector() {
        return Services.selectorText(matchLabels());
    }

    /** The labels that its selector requires. A ReplicationController's selector is a plain map. */
    public Map<String, String> matchLabels() {
        return Json.strings(object.at("/spec/selector"), object.is("ReplicationController") ? "" : "/matchLabels");
    }

    public List<String> imagePullSecrets() {
        return Json.items(object.podSpec(), "/imagePullSecrets").stream()
                .map(secret -> Json.text(secret, "/name"))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /**
     * Whether the pod's owner reference leads to this object. Selectors cannot tell, since they may overlap. A
     * ReplicaSet is named after its owner and the pod template hash, which its pods carry as a label.
     */
    public boolean controls(KubeObject pod) {
        if (object.is("Pod")) {
            return id().equals(pod.id());
        }
        return pod.namespace().equals(object.namespace())
                && Owner.of(pod).stream().anyMatch(owner -> owner.is(id()) || isOwnReplicaSet(owner, pod));
    }

    private boolean isOwnReplicaSet(Owner owner, KubeObject pod) {
        return owner.kind().equals("ReplicaSet")
                && pod.labels().entrySet().stream()
                        .filter(label -> object.is("Deployment")
                                ? label.getKey().equals("pod-template-hash")
                                : id().isCustom() && label.getKey().endsWith("-pod-template-hash"))
                        .anyMatch(hash -> owner.name().equals(object.name() + "-" + hash.getValue()));
    }

    /** The PVCs that its pods name. The first PVC of each volumeClaimTemplate stands for all of that template's. */
    public Set<ObjectId> pvcs() {
        Stream<ObjectId> templated = object.items("/spec/volumeClaimTemplates").stream()
                .map(template -> new ObjectId("", "PersistentVolumeClaim", object.namespace(), prefix(template) + "0"));
        Stream<ObjectId> named = Reference.ofPods(object).stream()
                .map(Reference::target)
                .filter(target -> target.is("PersistentVolumeClaim"));
        return Stream.concat(named, templated).collect(Collectors.toSet());
    }

    public boolean mounts(ObjectId pvc) {
        return pvcs().contains(pvc) || ordinalOf(pvc).isPresent();
    }

    /** The ordinal of the pod that gets this PVC from a volumeClaimTemplate; empty for any other PVC. */
    public Optional<Long> ordinalOf(ObjectId pvc) {
        return object.items("/spec/volumeClaimTemplates").stream()
                .flatMap(template -> ordinalOf(pvc, template).stream())
                .findFirst();
    }

    public Optional<Long> ordinalOf(ObjectId pvc, JsonNode template) {
        return ordinalAfter(prefix(template), pvc);
    }

    /** Whether a StatefulSet has gained a volumeClaimTemplate since this pod was made. No volume can be added to a pod. */
    public boolean hasNewPvcFor(KubeObject pod) {
        Set<ObjectId> mounted = new Workload(pod).pvcs();
        return Lists.any(
                object.items("/spec/volumeClaimTemplates"),
                template -> Lists.none(mounted, pvc -> ordinalOf(pvc, template).isPresent()));
    }

    /** The ordinal of a StatefulSet's pod of this name. */
    public Optional<Long> ordinalOfPod(ObjectId pod) {
        return ordinalAfter(object.name() + "-", pod);
    }

    /** Whether the StatefulSet wants a pod with this ordinal. */
    public boolean hasOrdinal(long ordinal) {
        long start = object.number("/spec/ordinals/start", 0);
        return ordinal >= start && ordinal < start + object.number("/spec/replicas", 1);
    }

    /** A StatefulSet names its PVCs TEMPLATE-STATEFULSET-ORDINAL. */
    private String prefix(JsonNode template) {
        return Json.text(template, "/metadata/name") + "-" + object.name() + "-";
    }

    private Optional<Long> ordinalAfter(String prefix, ObjectId named) {
        return Optional.of(named.name())
                .filter(name -> name.startsWith(prefix) && named.namespace().equals(object.namespace()))
                .map(name -> name.substring(prefix.length()))
                .filter(digits -> digits.matches("\\d{1,9}"))
                .map(Long::valueOf);
    }

    /** Each container port of a pod on the host's network is a host port. */
    public Set<String> hostPorts() {
        return object.podSpec().findValues(usesHostNetwork() ? "containerPort" : "hostPort").stream()
                .map(port -> Json.text(port, ""))
                .filter(port -> !port.matches("0?"))
                .collect(Collectors.toSet());
    }

    /** Whether its pods can run beside those of another version: it has no Recreate strategy, PVC or host port. */
    public boolean canOverlap() {
        return !object.text("/spec/strategy/type").equals("Recreate")
                && pvcs().isEmpty()
                && hostPorts().isEmpty()
                && !usesHostNetwork();
    }

    private boolean usesHostNetwork() {
        return Json.flag(object.podSpec(), "/hostNetwork");
    }
}
