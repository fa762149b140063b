package deploy.plan.delete;

import deploy.graph.ObjectGraph;
import deploy.graph.Owner;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.Hook;
import deploy.release.Ownership;
import deploy.release.ReleaseId;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Looks for what a CRD or a Namespace holds that is not the release's. */
record ForeignObjects(RunContext context, ReleaseId release, ReleaseObjects objects, NamespaceContents contents) {
    /** For the review of these objects, whose Namespaces share their lists. */
    static ForeignObjects among(
            List<PruneCandidate> candidates, RunContext context, ReleaseId release, ReleaseObjects objects) {
        List<PruneCandidate> namespaces =
                Lists.filter(candidates, each -> each.id().is("Namespace"));
        KubeClient client = context.cluster().withoutRetryOn(ApiException::isWebhookDown);
        return new ForeignObjects(
                context,
                release,
                objects,
                new NamespaceContents(
                        client,
                        Set.copyOf(Lists.map(namespaces, each -> each.id().name()))));
    }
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
        List<String> names = Lists.map(
                foreign, object -> object.id() + (object.namespace().isEmpty() ? "" : " in " + object.namespace()));
        boolean allMarked = foreign.stream()
                .allMatch(object -> Ownership.keepAnnotation(object).isPresent());
        String why = "deleting it would delete " + (allMarked ? "" : "what is not this release's: ");
        return foreign.isEmpty() ? Optional.empty() : Optional.of(why + Words.some(names));
    }

    private List<KubeObject> resourcesOf(KubeObject crd) {
        List<JsonNode> served = Lists.filter(crd.items("/spec/versions"), version -> Json.flag(version, "/served"));
        if (served.isEmpty()) {
            return List.of();
        }
        JsonNode version =
                Lists.first(served, each -> Json.flag(each, "/storage")).orElse(served.get(0));
        String apiVersion = crd.text("/spec/group") + "/" + Json.text(version, "/name");
        ApiResource kind =
                new ApiResource(apiVersion, crd.text("/spec/names/kind"), crd.text("/spec/names/plural"), false, false);
        return context.cluster().withoutRetryOn(ApiException::isWebhookDown).listMetadata(kind, "", Selector.ALL);
    }

    private List<KubeObject> contentOf(KubeObject namespace) {
        List<ApiResource> kinds =
                Lists.filter(context.discovery().namespacedResources(), kind -> !BY_PRODUCTS.contains(kind.kind()));
        return contents.of(namespace.name(), kinds);
    }

    /** Objects without an owner reference come first, since a person will recognise those. */
    private List<KubeObject> foreignAmong(List<KubeObject> content) {
        Map<String, Optional<KubeObject>> byUid = new HashMap<>();
        content.forEach(object -> byUid.put(object.uid(), Optional.of(object)));
        return content.stream()
                .filter(object -> !mayGo(object, byUid))
                .sorted(Comparator.comparing(object -> !Owner.of(object).isEmpty()))
                .toList();
    }

    /** An object with an owner may go if that owner may. If the owner has gone, the object is garbage already. */
    private boolean mayGo(KubeObject object, Map<String, Optional<KubeObject>> byUid) {
        Function<Owner, Optional<KubeObject>> lookUp = owner ->
                byUid.computeIfAbsent(owner.uid(), uid -> BoundPvcs.readOwner(context, owner, object.namespace()));
        Stream<Optional<KubeObject>> owners = Owner.chain(object, lookUp).map(lookUp);
        return mayGoItself(object) || owners.anyMatch(owner -> owner.isEmpty() || mayGoItself(owner.get()));
    }

    private boolean mayGoItself(KubeObject object) {
        return object.isTerminating() || isAutoCreated(object) || isOwn(object);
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
        ObjectId id = object.id();
        ObjectGraph before = objects.before();
        boolean declared = before.has(id) || objects.after().has(id) || objects.wasRetained(id);
        boolean record = object.label("owner").equals("helm")
                && object.label("name").equals(release.name())
                && object.namespace().equals(release.namespace());
        return record
                || (new Ownership(release).owns(object) && declared)
                || (Ownership.isUnclaimed(object) && isHook(object))
                || (id.is("PersistentVolumeClaim")
                        && before.workloads().anyMatch(old -> old.ordinalOf(id).isPresent()));
    }

    private boolean isHook(KubeObject object) {
        return !object.annotation("helm.sh/hook").isEmpty()
                && (objects.hooks().stream().anyMatch(hook -> Hook.made(hook, object))
                        || objects.past().hadAsHook(object));
    }
}
