package deploy.plan.delete;

import deploy.graph.Reference;
import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.model.Quantities;
import deploy.util.Json;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** When a stale object goes. */
public enum PruneTiming {
    /** A new object wants its name, port or address, or new pods must not see it. */
    BEFORE_APPLY,
    /** It may hold something that the new objects need. */
    BEFORE_WAIT,
    /** It may still serve, the old pods need it, or it cannot be brought back. */
    AFTER_SUCCESS;

    private static final Set<String> NEEDED = Set.of(
            "ConfigMap",
            "Secret",
            "PersistentVolumeClaim",
            "PersistentVolume",
            "StorageClass",
            "PriorityClass",
            "ServiceAccount",
            "Role",
            "RoleBinding",
            "ClusterRole",
            "ClusterRoleBinding",
            "Service",
            "CustomResourceDefinition",
            "Namespace");

    public static PruneTiming of(KubeObject old, Removal removal) {
        PruneTiming own = byItself(old, removal);
        return own == BEFORE_WAIT && !isWorkload(old) && companions(removal).include(old) ? AFTER_SUCCESS : own;
    }

    private static PruneTiming byItself(KubeObject old, Removal removal) {
        if (Successors.exist(old, removal) || isOptionalSetting(old, removal)) {
            return BEFORE_APPLY;
        }
        if (isWorkload(old)) {
            return removal.purpose() == Removal.Purpose.UNDO || mustStopFirst(old, removal.staying())
                    ? BEFORE_WAIT
                    : AFTER_SUCCESS;
        }
        return Successors.secretMadeBy(old).isPresent() || NEEDED.stream().anyMatch(old::is)
                ? AFTER_SUCCESS
                : BEFORE_WAIT;
    }

    private static Companions companions(Removal removal) {
        return new Companions(
                removal.candidates().stream()
                        .map(PruneCandidate::live)
                        .filter(live ->
                                (isWorkload(live) || live.is("Service")) && byItself(live, removal) == AFTER_SUCCESS)
                        .toList(),
                removal.staying());
    }

    /** New pods would start with its content, which the chart has switched off by dropping it. */
    private static boolean isOptionalSetting(KubeObject old, Removal removal) {
        ObjectId settings = Successors.secretMadeBy(old).orElse(old.id());
        if (!settings.is("ConfigMap") && !settings.is("Secret")) {
            return false;
        }
        List<Reference> references = removal.users().stream()
                .flatMap(user -> Reference.in(user).stream())
                .filter(reference -> reference.target().equals(settings))
                .toList();
        return !references.isEmpty() && references.stream().allMatch(Reference::optional);
    }

    /** Whether it may be why a new object was refused. A workload holds only quota, but a route may clash in any way. */
    public static boolean mayHaveCaused(ApiException refusal, KubeObject old, Removal removal) {
        return isWorkload(old)
                ? refusal.isOverQuota()
                : !refusal.isWebhookDown() && byItself(old, removal) == BEFORE_WAIT;
    }

    /** A CronJob serves nobody in the meantime, and must not run beside its successor. */
    public static boolean isWorkload(KubeObject object) {
        return object.podSpec().isObject() && !object.is("CronJob");
    }

    /** Whether an unschedulable pod would fit where the leaving workload's pods are. The scheduler gives its reasons only as text. */
    public static boolean mayHoldNodeOf(KubeObject pod, KubeObject leaving) {
        String why = pod.condition("PodScheduled").message();
        boolean fits = Stream.of("cpu", "memory")
                .allMatch(resource -> requested(pod, resource).compareTo(requested(leaving, resource)) <= 0);
        return isWorkload(leaving)
                && (why.contains("pod anti-affinity")
                        || why.contains("pods anti-affinity")
                        || why.contains("Too many pods")
                        || (why.contains("Insufficient ") && fits));
    }

    private static BigDecimal requested(KubeObject object, String resource) {
        return Json.items(object.podSpec(), "/containers").stream()
                .flatMap(container -> Quantities.of(container.at("/resources/requests/" + resource))
                        .or(() -> Quantities.of(container.at("/resources/limits/" + resource)))
                        .stream())
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Whether its pods may not run beside new ones: it says so, or it holds a claim or a host port that they need. */
    private static boolean mustStopFirst(KubeObject old, List<KubeObject> staying) {
        Set<Object> held = exclusiveResources(old);
        return old.text("/spec/strategy/type").equals("Recreate")
                || (!held.isEmpty()
                        && staying.stream()
                                .anyMatch(next ->
                                        isWorkload(next) && !Collections.disjoint(held, exclusiveResources(next))));
    }

    private static Set<Object> exclusiveResources(KubeObject workload) {
        JsonNode pod = workload.podSpec();
        Set<Object> held = new HashSet<>();
        Reference.in(workload).stream()
                .map(Reference::target)
                .filter(target -> target.is("PersistentVolumeClaim"))
                .forEach(held::add);
        workload.items("/spec/volumeClaimTemplates")
                .forEach(template -> held.add(new ObjectId(
                        "",
                        "PersistentVolumeClaim",
                        workload.namespace(),
                        Json.text(template, "/metadata/name") + "-" + workload.name() + "-0")));
        boolean hostNetwork = Json.flag(pod, "/hostNetwork");
        pod.findValues(hostNetwork ? "containerPort" : "hostPort").stream()
                .map(port -> Json.text(port, ""))
                .filter(port -> !port.equals("0"))
                .forEach(held::add);
        if (hostNetwork) {
            // A pod on the host's network need not declare the ports that it binds.
            held.add("the host's network");
        }
        return held;
    }
}
