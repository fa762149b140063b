package deploy.prune;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.model.Quantities;
import deploy.model.Reference;
import deploy.util.Json;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** When a stale object goes. */
public enum PruneTiming {
    /** A new object wants its name, port or address. */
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

    /** Their controllers make a Secret, which goes when they go. */
    private static final Set<String> MAKE_SECRETS =
            Set.of("SealedSecret", "ExternalSecret", "Certificate", "VaultStaticSecret", "VaultDynamicSecret");

    public static PruneTiming of(KubeObject old, Removal removal) {
        if (hasSuccessor(old, removal)) {
            return BEFORE_APPLY;
        }
        if (isWorkload(old)) {
            return removal.purpose() == Removal.Purpose.UNDO || mustStopFirst(old, removal.staying())
                    ? BEFORE_WAIT
                    : AFTER_SUCCESS;
        }
        return MAKE_SECRETS.contains(old.kind()) || NEEDED.stream().anyMatch(old::is) ? AFTER_SUCCESS : BEFORE_WAIT;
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

    /** Whether a new object wants its name, port or address, or makes a Secret in its place. */
    static boolean hasSuccessor(KubeObject old, Removal removal) {
        return (old.is("Service") || old.is("Secret") || MAKE_SECRETS.contains(old.kind()))
                && removal.staying().stream().anyMatch(next -> takesThePlaceOf(next, old, removal));
    }

    private static boolean takesThePlaceOf(KubeObject next, KubeObject old, Removal removal) {
        if (old.is("Service")) {
            // A Service of another group, Knative's, makes a plain one of its own name.
            return next.kind().equals("Service")
                    && ((next.namespace().equals(old.namespace()) && next.name().equals(old.name()))
                            || !Collections.disjoint(addresses(next), addresses(old)));
        }
        return MAKE_SECRETS.contains(next.kind())
                && next.namespace().equals(old.namespace())
                && secretOf(next).equals(secretOf(old))
                && removal.former().stream().noneMatch(former -> former.id().equals(next.id()));
    }

    private static String secretOf(KubeObject object) {
        return Stream.of("/spec/target/name", "/spec/secretName", "/spec/destination/name", "/metadata/name")
                .map(object::text)
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
    }

    public static Set<String> addresses(KubeObject service) {
        return Stream.concat(
                        Stream.of("/spec/clusterIP", "/spec/loadBalancerIP", "/spec/healthCheckNodePort")
                                .map(service::text),
                        service.items("/spec/ports").stream().map(port -> Json.text(port, "/nodePort")))
                .filter(address -> !Set.of("", "0", "None").contains(address))
                .collect(Collectors.toSet());
    }
}
