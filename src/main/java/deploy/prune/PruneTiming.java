package deploy.prune;

import deploy.apply.fields.Change;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** When a stale object goes. */
public enum PruneTiming {
    /** A new object wants its name, port or address. */
    BEFORE_APPLY,
    /** It may hold a port or a volume that the new pods need. */
    BEFORE_WAIT,
    /** The old pods need it, or it cannot be brought back. */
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

    public static PruneTiming of(PruneCandidate stale, List<Change> changes) {
        KubeObject old = stale.live();
        boolean deletesClaims = old.text("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted")
                .equals("Delete");
        if (!deletesClaims
                && !MAKE_SECRETS.contains(old.kind())
                && NEEDED.stream().noneMatch(old::is)) {
            return BEFORE_WAIT;
        }
        boolean contested = (old.is("Service") || old.is("Secret") || MAKE_SECRETS.contains(old.kind()))
                && changes.stream().anyMatch(change -> takesThePlaceOf(change, old));
        return contested ? BEFORE_APPLY : AFTER_SUCCESS;
    }

    private static boolean takesThePlaceOf(Change change, KubeObject old) {
        KubeObject next = change.desired();
        boolean sameNamespace = next.namespace().equals(old.namespace());
        if (old.is("Service")) {
            // A Service of another group, Knative's, makes a plain one of its own name.
            return next.kind().equals("Service")
                    && ((sameNamespace && next.name().equals(old.name()))
                            || !Collections.disjoint(addresses(next), addresses(old)));
        }
        return sameNamespace
                && change.live().isEmpty()
                && MAKE_SECRETS.contains(next.kind())
                && secretOf(next).equals(secretOf(old));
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
