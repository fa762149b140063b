package deploy.plan.delete;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells from the manifests which new object takes the place of one that leaves, and cannot while that is there. */
public final class Successors {
    /** Their controllers make a Secret, which goes when they go. */
    private static final Set<String> MAKE_SECRETS =
            Set.of("SealedSecret", "ExternalSecret", "Certificate", "VaultStaticSecret", "VaultDynamicSecret");

    private Successors() {}

    /** Whether a new object wants its name, port or address, or makes a Secret in its place. */
    static boolean exist(KubeObject old, Removal removal) {
        return Stream.of("Service", "Secret", "Pod", "StatefulSet").anyMatch(old.kind()::equals)
                ? removal.staying().stream().anyMatch(next -> takesThePlaceOf(next, old))
                : secretMadeBy(old).isPresent() && hasNewMaker(old, removal);
    }

    private static boolean hasNewMaker(KubeObject old, Removal removal) {
        return removal.staying().stream()
                .filter(next -> secretMadeBy(next).equals(secretMadeBy(old)))
                .anyMatch(next -> removal.former().stream()
                        .noneMatch(former -> former.id().equals(next.id())));
    }

    private static boolean takesThePlaceOf(KubeObject next, KubeObject old) {
        // A kind of another group, such as Knative's Service or OpenKruise's StatefulSet, uses the same names.
        boolean namesake = next.kind().equals(old.kind())
                && next.namespace().equals(old.namespace())
                && next.name().equals(old.name());
        return switch (old.kind()) {
            case "Service" ->
                old.is("Service")
                        && next.kind().equals("Service")
                        && (namesake || !Collections.disjoint(addresses(next), addresses(old)));
            case "Secret" -> makes(next, old) && createsItsSecret(next);
            case "Pod" ->
                next.kind().equals("StatefulSet")
                        && next.namespace().equals(old.namespace())
                        && old.name().matches(Pattern.quote(next.name()) + "-\\d{1,9}")
                        && Long.parseLong(old.name().substring(next.name().length() + 1))
                                < next.number("/spec/ordinals/start", 0) + next.number("/spec/replicas", 1);
            default -> namesake;
        };
    }

    static boolean makes(KubeObject maker, KubeObject secret) {
        return secretMadeBy(maker).filter(secret.id()::equals).isPresent();
    }

    /** The Secret that the object's controller writes, if it is of a kind that does. */
    static Optional<ObjectId> secretMadeBy(KubeObject object) {
        return Stream.of("/spec/target/name", "/spec/secretName", "/spec/destination/name", "/metadata/name")
                .filter(pointer -> MAKE_SECRETS.contains(object.kind()))
                .map(object::text)
                .filter(name -> !name.isEmpty())
                .findFirst()
                .map(name -> new ObjectId("", "Secret", object.namespace(), name));
    }

    /** As opposed to writing keys into a Secret that must be there already. */
    static boolean createsItsSecret(KubeObject maker) {
        return maker.kind().startsWith("Vault")
                ? maker.flag("/spec/destination/create")
                : !maker.text("/spec/target/creationPolicy").matches("Merge|None");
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
