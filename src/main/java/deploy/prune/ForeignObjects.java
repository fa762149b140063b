package deploy.prune;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.util.Json;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks for what a CRD or a Namespace holds that is not the release's. */
record ForeignObjects(RunContext context, ReleaseId release, Removal removal) {
    /** Kinds that controllers fill by themselves, and that mean nothing once the rest is gone. */
    private static final Set<String> BY_PRODUCTS =
            Set.of("Event", "Endpoints", "Lease", "PodMetrics", "PackageManifest");

    /** What Kubernetes, OpenShift and Istio put into every namespace. */
    private static final Pattern IN_EVERY_NAMESPACE =
            Pattern.compile("ServiceAccount/(default|builder|deployer)|RoleBinding/system:.*"
                    + "|ConfigMap/(kube-root-ca\\.crt|openshift-service-ca\\.crt|istio-ca-root-cert|istio-ca-crl)");

    /** Why deleting the object would delete what belongs to others; empty if it would not. */
    Optional<String> lostWith(KubeObject live) {
        try {
            if (live.is("CustomResourceDefinition")) {
                return describe(resourcesOf(live));
            }
            return live.is("Namespace") ? describe(contentOf(live)) : Optional.empty();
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
        return Optional.of("deleting it would delete what is not this release's: " + Words.some(names))
                .filter(why -> !foreign.isEmpty());
    }

    private List<KubeObject> resourcesOf(KubeObject crd) {
        List<KubeObject> all = crd.items("/spec/versions").stream()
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
        Set<String> own = Stream.concat(
                        all.stream().filter(this::isOwn),
                        removal.candidates().stream().map(PruneCandidate::live))
                .map(KubeObject::uid)
                .collect(Collectors.toSet());
        return all.stream()
                .filter(object -> !isOwn(object) && !isOwnedByOwn(object, own, 3))
                .toList();
    }

    /** An operator makes resources for other resources, as cert-manager makes an Order for a request for a Certificate. */
    private boolean isOwnedByOwn(KubeObject object, Set<String> own, int depth) {
        return object.items("/metadata/ownerReferences").stream()
                .anyMatch(owner -> own.contains(Json.text(owner, "/uid"))
                        || (depth > 0
                                && context.discovery()
                                        .findAnyVersion(Json.text(owner, "/apiVersion"), Json.text(owner, "/kind"))
                                        .flatMap(resource ->
                                                client().get(resource, object.namespace(), Json.text(owner, "/name")))
                                        .map(found -> isOwn(found) || isOwnedByOwn(found, own, depth - 1))
                                        .orElse(true)));
    }

    /** What has an owner is judged by that owner. */
    private List<KubeObject> contentOf(KubeObject namespace) {
        List<ApiResource> kinds = context.discovery().namespacedResources().stream()
                .filter(kind -> !BY_PRODUCTS.contains(kind.kind()))
                .toList();
        return Parallel.map(kinds, kind -> client().listMetadata(kind, namespace.name(), Selector.ALL)).stream()
                .flatMap(List::stream)
                .filter(object -> object.items("/metadata/ownerReferences").isEmpty() && !isOwn(object))
                .filter(object ->
                        !IN_EVERY_NAMESPACE.matcher(object.id().toString()).matches()
                                && object.annotation("kubernetes.io/service-account.name")
                                        .isEmpty())
                .toList();
    }

    private boolean isOwn(KubeObject object) {
        boolean record = object.label("owner").equals("helm")
                && object.label("name").equals(release.name())
                && object.namespace().equals(release.namespace());
        return record
                || object.isTerminating()
                || new Ownership(release).owns(object)
                || (Ownership.isUnclaimed(object)
                        && !object.annotation("helm.sh/hook").isEmpty())
                || (object.is("PersistentVolumeClaim")
                        && removal.former().stream().anyMatch(former -> BoundClaims.isFromTemplateOf(former, object)));
    }

    private KubeClient client() {
        return context.cluster().withoutRetryOn(ApiException::isWebhookDown);
    }
}
