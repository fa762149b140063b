package deploy.fake;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Create, update and delete, with their preconditions and the metadata that the server keeps. */
final class ObjectRegistry {
    private static final ServedKind NAMESPACES = new ServedKind("v1", "Namespace", "namespaces", false, true);

    private final ObjectStore store;

    ObjectRegistry(ObjectStore store) {
        this.store = store;
    }

    Optional<KubeObject> find(ServedKind kind, String namespace, String name) {
        return store.find(kind, namespace, name).map(found -> inVersion(kind, found));
    }

    KubeObject get(ServedKind kind, String namespace, String name) {
        return find(kind, namespace, name).orElseThrow(() -> StatusError.notFound(kind, name));
    }

    static KubeObject inVersion(ServedKind kind, KubeObject object) {
        return object.apiVersion().equals(kind.apiVersion())
                ? object
                : object.edit(json -> json.put("apiVersion", kind.apiVersion()));
    }

    KubeObject create(ServedKind kind, KubeObject sent, String manager, boolean dryRun) {
        return create(
                kind, sent, next -> FieldManagers.afterUpdate(KubeObject.of(Json.object()), next, manager, ""), dryRun);
    }

    /** @param manage writes the managedFields */
    KubeObject create(ServedKind kind, KubeObject sent, UnaryOperator<KubeObject> manage, boolean dryRun) {
        if (kind.namespaced() && get(NAMESPACES, "", sent.namespace()).isTerminating()) {
            throw StatusError.forbidden(
                            kind,
                            sent.name(),
                            "unable to create new content in namespace " + sent.namespace()
                                    + " because it is being terminated")
                    .causedBy(
                            "NamespaceTerminating",
                            "metadata.namespace",
                            "namespace " + sent.namespace() + " is being terminated");
        }
        KubeObject decoded = Admission.withDefaults(Admission.decode(sent)).edit(json -> {
            if (kind.hasStatus()) {
                json.remove("status");
            }
        });
        Admission.validate(kind, decoded);
        find(kind, sent.namespace(), sent.name()).ifPresent(live -> {
            throw StatusError.alreadyExists(kind, live);
        });
        KubeObject created = withIdentity(manage.apply(decoded));
        return dryRun ? created : store.put(created);
    }

    /** Adds what the server assigns to a new object. */
    KubeObject withIdentity(KubeObject object) {
        int serial = store.version() + 1;
        return object.edit(json -> {
            ObjectNode metadata = json.withObjectProperty("metadata")
                    .put("uid", new UUID(0, serial).toString())
                    .put("creationTimestamp", ObjectStore.now());
            if (object.name().isEmpty()) {
                metadata.put("name", object.text("/metadata/generateName") + serial);
            }
            if (json.has("spec") && !object.is("Service")) {
                metadata.put("generation", 1);
            }
            if (object.is("PersistentVolumeClaim")) {
                metadata.withArrayProperty("finalizers").add(Admission.CLAIM_PROTECTION);
            }
            if (object.is("Service") && object.text("/spec/clusterIP").isEmpty()) {
                json.withObjectProperty("spec").put("clusterIP", "10.96." + serial / 256 + "." + serial % 256);
            }
        });
    }

    KubeObject update(ServedKind kind, KubeObject sent, String subresource, String manager, boolean dryRun) {
        KubeObject live = get(kind, sent.namespace(), sent.name());
        return update(
                kind, sent, subresource, next -> FieldManagers.afterUpdate(live, next, manager, subresource), dryRun);
    }

    /** @param manage writes the managedFields */
    KubeObject update(
            ServedKind kind, KubeObject sent, String subresource, UnaryOperator<KubeObject> manage, boolean dryRun) {
        KubeObject live = get(kind, sent.namespace(), sent.name());
        if (!sent.resourceVersion().isEmpty() && !sent.resourceVersion().equals(live.resourceVersion())) {
            throw StatusError.modified(kind, live.name());
        }
        KubeObject next = subresource.equals("status")
                ? live.edit(json -> copy(sent.json(), json, "status"))
                : withServerFields(kind, live, Admission.withDefaults(Admission.decode(sent)));
        Admission.validate(kind, next);
        Admission.validateUpdate(kind, live, next);
        KubeObject managed = manage.apply(next);
        return dryRun ? managed : store.put(managed);
    }

    private static KubeObject withServerFields(ServedKind kind, KubeObject live, KubeObject sent) {
        return sent.edit(json -> {
            ObjectNode metadata = json.withObjectProperty("metadata");
            Stream.of("resourceVersion", "creationTimestamp", "deletionTimestamp", "generation")
                    .forEach(field -> copy(live.at("/metadata"), metadata, field));
            if (sent.uid().isEmpty()) {
                metadata.put("uid", live.uid());
            }
            if (kind.hasStatus()) {
                copy(live.json(), json, "status");
            }
            if (live.is("Service") && sent.text("/spec/clusterIP").isEmpty()) {
                copy(live.at("/spec"), json.withObjectProperty("spec"), "clusterIP");
            }
            if (metadata.has("generation") && !live.at("/spec").equals(json.path("spec"))) {
                metadata.put("generation", (int) live.generation() + 1);
            }
        });
    }

    private static void copy(JsonNode from, ObjectNode to, String field) {
        from.optional(field).ifPresentOrElse(value -> to.set(field, value), () -> to.remove(field));
    }

    /** @param options the request's DeleteOptions */
    KubeObject delete(ServedKind kind, KubeObject live, JsonNode options, boolean dryRun) {
        String uid = Json.text(options, "/preconditions/uid");
        if (!uid.isEmpty() && !uid.equals(live.uid())) {
            throw StatusError.otherUid(kind, live, uid);
        }
        String version = Json.text(options, "/preconditions/resourceVersion");
        if (!version.isEmpty() && !version.equals(live.resourceVersion())) {
            throw StatusError.modified(kind, live.name());
        }
        if (!dryRun) {
            delete(live, options.path("propagationPolicy").asString(live.is("Job") ? "Orphan" : "Background"));
        }
        return live;
    }

    /** An object that must wait for something is only marked, and {@link GarbageCollector} finishes the work. */
    void delete(KubeObject live, String propagation) {
        if (live.isTerminating()) {
            return;
        }
        KubeObject marked = live.edit(json -> {
            ObjectNode metadata = json.withObjectProperty("metadata").put("deletionTimestamp", ObjectStore.now());
            if (!propagation.equals("Background")) {
                metadata.withArrayProperty("finalizers")
                        .add(propagation.equals("Orphan") ? "orphan" : "foregroundDeletion");
            }
        });
        if (marked.items("/metadata/finalizers").isEmpty()
                && !live.is("Namespace")
                && !live.is("CustomResourceDefinition")) {
            store.remove(live);
        } else {
            store.put(marked);
        }
    }
}
