package deploy.graph;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What well-known operators do with their custom resources. Each entry follows that operator's documentation or source. */
public final class CustomKinds {
    /**
     * A Secret that a custom resource's operator writes.
     *
     * @param overwrites whether the operator writes into a Secret of that name which it did not create
     */
    public record MadeSecret(ObjectId secret, boolean overwrites) {}

    /** Kinds that only configure a controller, and so bring no pod, Service or PVC. */
    private static final Set<String> CONFIGURATION_GROUPS = Set.of("""
            gateway.networking.k8s.io networking.istio.io security.istio.io traefik.io traefik.containo.us route.openshift.io
            cert-manager.io external-secrets.io cilium.io autoscaling.k8s.io""".split("\\s+"));

    private static final Set<String> CONFIGURATION_KINDS =
            Set.of("ServiceMonitor", "PodMonitor", "PrometheusRule", "ScaledObject", "TriggerAuthentication");

    private CustomKinds() {}

    /** Whether the custom resource is known to bring no pod, Service or PVC. A Gateway may bring pods and a Service. */
    public static boolean onlyConfigures(KubeObject custom) {
        return (CONFIGURATION_GROUPS.contains(custom.id().group())
                        && !custom.kind().equals("Gateway"))
                || CONFIGURATION_KINDS.contains(custom.kind())
                || secretMadeBy(custom).isPresent();
    }

    /**
     * cert-manager and External Secrets take over a Secret that they find. Sealed Secrets and the Vault Secrets Operator
     * report an error instead, unless they are told to overwrite it or only to fill it.
     */
    public static Optional<MadeSecret> secretMadeBy(KubeObject object) {
        return switch (object.kind()) {
            case "Certificate" -> made(object, "/spec/secretName", true);
            case "ExternalSecret" -> made(object, "/spec/target/name", true);
            case "SealedSecret" -> made(object, "/metadata/name", false);
            case "VaultStaticSecret", "VaultDynamicSecret" ->
                made(
                        object,
                        "/spec/destination/name",
                        !object.flag("/spec/destination/create") || object.flag("/spec/destination/overwrite"));
            default -> Optional.empty();
        };
    }

    public static boolean makesSecret(KubeObject object, ObjectId secret) {
        return secretMadeBy(object).map(MadeSecret::secret).equals(Optional.of(secret));
    }

    private static Optional<MadeSecret> made(KubeObject maker, String field, boolean overwrites) {
        String name = maker.text(field).isEmpty() ? maker.name() : maker.text(field);
        return Optional.of(new MadeSecret(new ObjectId("", "Secret", maker.namespace(), name), overwrites));
    }

    /** The annotations that the operator obeys as it does the spec, although they change no generation. */
    public static Map<String, String> settingsInAnnotations(KubeObject object) {
        Map<String, String> settings =
                new HashMap<>(object.id().group().equals("keda.sh") ? object.annotations() : Map.of());
        settings.keySet().removeIf(key -> !key.startsWith("autoscaling.keda.sh/"));
        return settings;
    }

    /** Whether the operator deletes this PVC along with the resource, although no owner reference leads to it. */
    public static boolean deletesPvc(KubeObject custom, KubeObject pvc) {
        return custom.namespace().equals(pvc.namespace())
                && switch (custom.id().group() + "/" + custom.kind()) {
                    // https://github.com/zalando/postgres-operator/blob/master/pkg/cluster/resources.go
                    case "acid.zalan.do/postgresql" ->
                        pvc.name().matches(Pattern.quote("pgdata-" + custom.name() + "-") + "\\d+");
                    case "clickhouse.altinity.com/ClickHouseInstallation" ->
                        pvc.label("clickhouse.altinity.com/chi").equals(custom.name());
                    default -> false;
                };
    }
}
