package deploy.plan.delete;

import deploy.graph.Owner;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.release.Hook;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Looks for what a CRD or a Namespace holds that is not the release's. */
record ForeignObjects(RunContext context, ReleaseId release, ReleaseObjects objects) {
    /** Kinds that controllers fill by themselves, and that mean nothing once the rest is gone. */
    private static final Set<String> BY_PRODUCTS =
            Set.of("Event", "Endpoints", "Lease", "PodMetrics", "PackageManifest");

    /** What Kubernetes, OpenShift, GKE and Istio put into every namespace. */
    private static final Pattern IN_EVERY_NAMESPACE = Pattern.compile(
            "ServiceAccount/(default|builder|deployer)|RoleBinding/system:.*|ResourceQuota/gke-resource-quotas"
                    + "|ConfigMap/(kube-root-ca\\.crt|openshift-service-ca\\.crt|istio-ca-root-cert|istio-ca-crl)");

    /** Why deleting the object would delete what belongs to others; empty if it would not. */
    Optional<String> lostWith(KubeObject live) {
        try {
            if (live.is("CustomResourceDefinition")) {
                return describe(foreignAmong(resourcesOf(live)));
            }
            return live.is("Namespace") ? describe(foreignAmong(contentOf(live))) : Optional.empty();
        } catch (ApiException e) {
            if (e.isTransient() && !e.isWebhookDown()) {
                throw e;
            }
            return Optional.of("what it holds cannot be listed: " + e.getMessage());
        }
    }

    private static Optional<String> describe(List<KubeObject> foreign) {
        List<String> names = foreign.stream()
                .map(object -> object.id() + (object.namespace().isEmpty() ? "" : " in " + object.namespace()))
                .toList();
        boolean allMarked = foreign.stream()
                .allMatch(object -> Ownership.keepAnnotation(object).isPresent());
        return Optional.of("deleting it would delete " + (allMarked ? "" : "what is not this release's: ")
                        + Words.some(names))
                .filter(why -> !foreign.isEmpty());
    }

    private List<KubeObject> resourcesOf(KubeObject crd) {
        return crd.items("/spec/versions").stream()
                .filter(version -> Json.flag(version, "/served"))
                .max(Comparator.comparing(version -> Json.flag(version, "/storage")))
                .map(version -> new ApiResource(
                        crd.text("/spec/group") + "/" + Json.text(version, "/name"),
                        crd.text("/spec/names/kind"),
                        crd.text("/spec/names/plural"),
                        false,
                        false))
                .map(resource -> client().listAllNamespaces(resource, Selector.ALL))
                .orElse(List.of());
    }

    private List<KubeObject> contentOf(KubeObject namespace) {
        List<ApiResource> kinds = context.discovery().namespacedResources().stream()
                .filter(kind -> !BY_PRODUCTS.contains(kind.kind()))
                .toList();
        return Parallel.map(kinds, kind -> client().listMetadata(kind, namespace.name(), Selector.ALL)).stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Those without an owner come first, since they are the ones that a person knows. */
    private List<KubeObject> foreignAmong(List<KubeObject> content) {
        Map<String, Optional<KubeObject>> byUid = new HashMap<>();
        content.forEach(object -> byUid.put(object.uid(), Optional.of(object)));
        return content.stream()
                .filter(object -> !mayGo(object, byUid))
                .sorted(Comparator.comparing(
                        object -> !object.items("/metadata/ownerReferences").isEmpty()))
                .toList();
    }

    /** An object with an owner may go if that owner may. If the owner has gone, the object is garbage already. */
    private boolean mayGo(KubeObject object, Map<String, Optional<KubeObject>> byUid) {
        Function<Owner, Optional<KubeObject>> lookUp =
                owner -> byUid.computeIfAbsent(owner.uid(), uid -> read(owner, object.namespace()));
        return mayGoItself(object)
                || Owner.chain(object, lookUp)
                        .anyMatch(owner ->
                                lookUp.apply(owner).map(this::mayGoItself).orElse(true));
    }

    private boolean mayGoItself(KubeObject object) {
        return object.isTerminating() || isAutoCreated(object) || isOwn(object);
    }

    private Optional<KubeObject> read(Owner owner, String namespace) {
        return context.discovery()
                .findAnyVersion(owner.apiVersion(), owner.kind())
                .flatMap(resource -> client().get(resource, namespace, owner.name()));
    }

    private static boolean isAutoCreated(KubeObject object) {
        return BY_PRODUCTS.stream().anyMatch(object::is)
                || IN_EVERY_NAMESPACE.matcher(object.id().toString()).matches()
                || !object.annotation("kubernetes.io/service-account.name").isEmpty();
    }

    /** Annotations alone prove nothing: what the release has let go of still has them, and any release's hook has Helm's. */
    private boolean isOwn(KubeObject object) {
        if (Ownership.keepAnnotation(object).isPresent()) {
            return false;
        }
        boolean record = object.label("owner").equals("helm")
                && object.label("name").equals(release.name())
                && object.namespace().equals(release.namespace());
        return record
                || (new Ownership(release).owns(object) && isDeclared(object))
                || (Ownership.isUnclaimed(object) && isHook(object))
                || (object.is("PersistentVolumeClaim")
                        && objects.before()
                                .workloads()
                                .anyMatch(old -> old.ordinalOf(object.id()).isPresent()));
    }

    private boolean isDeclared(KubeObject object) {
        return objects.before().has(object.id())
                || objects.after().has(object.id())
                || objects.wasRetained(object.id());
    }

    private boolean isHook(KubeObject object) {
        return !object.annotation("helm.sh/hook").isEmpty()
                && (objects.hooks().stream().anyMatch(hook -> Hook.made(hook, object))
                        || objects.past().hadAsHook(object));
    }

    private KubeClient client() {
        return context.cluster().withoutRetryOn(ApiException::isWebhookDown);
    }
}
