package deploy.graph;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One entry of an object's ownerReferences. */
public record Owner(String apiVersion, String kind, String name, String uid, boolean controller) {
    /** The most owners that are followed upwards, which also ends a cycle. Pod, ReplicaSet, Deployment takes two. */
    private static final int MOST_LEVELS = 5;

    public static List<Owner> of(KubeObject object) {
        return Lists.map(
                object.items("/metadata/ownerReferences"),
                entry -> new Owner(
                        Json.text(entry, "/apiVersion"),
                        Json.text(entry, "/kind"),
                        Json.text(entry, "/name"),
                        Json.text(entry, "/uid"),
                        Json.flag(entry, "/controller")));
    }

    /**
     * The object's owners, then their owners, and so on. Owners are looked up only as far as the stream is read.
     *
     * @param lookUp finds an owner; the chain ends where it finds none
     */
    public static Stream<Owner> chain(KubeObject object, Function<Owner, Optional<KubeObject>> lookUp) {
        return chain(object, lookUp, MOST_LEVELS);
    }

    private static Stream<Owner> chain(KubeObject object, Function<Owner, Optional<KubeObject>> lookUp, int levels) {
        List<Owner> owners = levels == 0 ? List.of() : of(object);
        return Stream.concat(
                owners.stream(),
                owners.stream()
                        .flatMap(owner -> lookUp.apply(owner).stream())
                        .flatMap(found -> chain(found, lookUp, levels - 1)));
    }

    /** The owner's identity, if it is in this namespace. */
    public ObjectId id(String namespace) {
        return ObjectId.of(apiVersion, kind, namespace, name);
    }

    public boolean is(ObjectId object) {
        return id(object.namespace()).equals(object);
    }
}
