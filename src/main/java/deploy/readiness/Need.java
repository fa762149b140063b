package deploy.readiness;

import deploy.kube.ApiResource;

/** Something that a rule has asked for. Rules only return these; the tracker acts on them. */
public sealed interface Need {
    /** An informer. The field selector is empty, except for events. */
    record Watch(ApiResource kind, String namespace, String fields) implements Need {
        public Watch(ApiResource kind, String namespace) {
            this(kind, namespace, "");
        }
    }

    /** A recent read of one object. */
    record Get(ApiResource kind, String namespace, String name) implements Need {}

    /** The RBAC permission to list a kind, without which the rule can tell less. */
    record ListPermission(ApiResource kind) implements Need {}
}
