package deploy.readiness;

import deploy.kube.ApiResource;

/** Data that a rule has asked for. Rules only return needs; the tracker does the watching and reading. */
public sealed interface Need {
    /**
     * An informer.
     *
     * @param fields a field selector; empty, except for events
     * @param wholeNamespace whether it also covers what does not carry the labels of the release's workloads
     */
    record Watch(ApiResource kind, String namespace, String fields, boolean wholeNamespace) implements Need {
        public Watch(ApiResource kind, String namespace) {
            this(kind, namespace, "", false);
        }
    }

    /** The objects of an informer that this one owns or, for events, that are about it. */
    record Children(Watch watch, String parentUid) implements Need {}

    /** The kinds that the operator of an API group is likely to define. */
    record RelatedKinds(String group) implements Need {}

    /** A recent read of one object. */
    record Get(ApiResource kind, String namespace, String name) implements Need {}

    /** The RBAC permission to list a kind, without which the rule can tell less. */
    record ListPermission(ApiResource kind) implements Need {}
}
