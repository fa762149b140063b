package deploy.readiness.workload;

import deploy.graph.Owner;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ClusterView;
import deploy.readiness.PodPhase;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a custom resource owns, directly or through other custom resources.
 *
 * @param workloads the controllers and pods that are meant to keep running
 * @param others Jobs and custom resources, which can explain a failure or excuse a crash, but never fail the owner
 */
public record Dependents(List<KubeObject> workloads, List<KubeObject> others) {
    /** The kinds by which an operator keeps pods running. */
    public static final List<ApiResource> CONTROLLERS = List.of(
            ApiResource.DEPLOYMENTS, ApiResource.STATEFUL_SETS, ApiResource.DAEMON_SETS, ApiResource.REPLICA_SETS);

    private static final List<String> NAMESPACE_FIELDS = List.of(
            "/metadata/annotations/meta.helm.sh~1release-namespace",
            "/spec/namespace",
            "/spec/targetNamespace",
            "/status/namespace");

    private static final int MAX_DEPTH = 4;

    /** Which kinds of dependents are searched. Each level includes the one before, and costs more watches. */
    enum Reach {
        CONTROLLERS,
        PODS,
        /** Used only while the owner's status is not ready, since it may keep broken resources of earlier revisions. */
        OTHER_RESOURCES
    }

    /** The namespaces to search. For a cluster-scoped owner these are only the ones it names, to save watches. */
    static List<String> namespacesOf(KubeObject owner) {
        if (!owner.namespace().isEmpty()) {
            return List.of(owner.namespace());
        }
        Stream<String> named = NAMESPACE_FIELDS.stream().map(owner::text);
        return named.filter(name -> name.matches("[a-z0-9-]+")).distinct().toList();
    }

    static Dependents of(KubeObject owner, Reach reach, ClusterView cluster) {
        List<ApiResource> kinds = new ArrayList<>(CONTROLLERS);
        if (reach == Reach.CONTROLLERS) {
            kinds.remove(ApiResource.REPLICA_SETS);
        } else {
            kinds.add(ApiResource.PODS);
        }
        List<KubeObject> others = reach == Reach.OTHER_RESOURCES ? others(owner, cluster) : List.of();
        List<KubeObject> parents = Lists.concat(
                List.of(owner), Lists.filter(others, other -> other.id().isCustom()));
        List<KubeObject> workloads = children(parents, kinds, cluster::dependentsOf).stream()
                .filter(Dependents::keepsRunning)
                .distinct()
                .sorted(Comparator.comparing(KubeObject::name))
                .toList();
        return new Dependents(workloads, others);
    }

    /** The Jobs and custom resources below the owner, its direct dependents first. */
    private static List<KubeObject> others(KubeObject owner, ClusterView cluster) {
        List<ApiResource> kinds = Lists.concat(
                List.of(ApiResource.JOBS), cluster.kindsRelatedTo(owner.id().group()));
        Set<KubeObject> found = new LinkedHashSet<>();
        List<KubeObject> parents = List.of(owner);
        for (int depth = 0; depth < MAX_DEPTH; depth++) {
            List<KubeObject> below = children(parents, kinds, cluster::knownDependentsOf);
            parents = Lists.filter(below, it -> !it.isTerminating() && !it.uid().equals(owner.uid()));
            found.addAll(parents);
        }
        return List.copyOf(found);
    }

    private interface Search {
        List<KubeObject> below(KubeObject parent, ApiResource kind, String namespace);
    }

    private static List<KubeObject> children(List<KubeObject> parents, List<ApiResource> kinds, Search search) {
        List<KubeObject> children = new ArrayList<>();
        for (KubeObject parent : parents) {
            for (String namespace : namespacesOf(parent)) {
                kinds.forEach(kind -> children.addAll(search.below(parent, kind, namespace)));
            }
        }
        return children;
    }

    /** Leaves out pods that run to completion, such as a workflow's steps, since their owner may let them fail. */
    private static boolean keepsRunning(KubeObject object) {
        if (!object.is("Pod")) {
            return !object.isTerminating();
        }
        boolean restarts = object.text("/spec/restartPolicy").matches("|Always");
        return restarts && PodPhase.isActive(object) && !isControlledByBuiltIn(object);
    }

    /** Some operators add themselves as a second owner to the pods of their StatefulSet. */
    private static boolean isControlledByBuiltIn(KubeObject pod) {
        return Owner.of(pod).stream()
                .anyMatch(owner -> owner.controller() && owner.apiVersion().equals("apps/v1"));
    }
}
