package deploy.plan.check;

import deploy.graph.ObjectGraph;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells from RBAC whether a hook that has not run yet may change an object, as one does that deletes a StatefulSet whose
 * immutable field changes.
 *
 * @param hooks their objects, each with its namespace
 */
record HookAccess(KubeClient client, List<KubeObject> hooks) {
    private static final String AUTHORIZATION = "authorization.k8s.io/v1";

    private record Request(String verb, String group, String resource, String namespace, String name) {}

    /** No hook cures a new object that is invalid in itself, or a permission that this account lacks. */
    boolean mayCure(ApplyError refusal) {
        ObjectId id = refusal.change().id();
        ApiException error = refusal.error();
        if (error.isRbacDenied()
                || (refusal.change().live().isEmpty() && error.reason() == ApiException.Reason.INVALID)) {
            return false;
        }
        String resource = refusal.change().resource().plural();
        Request missing =
                new Request("create", error.details().group(), error.details().kind(), id.namespace(), "");
        return hooks.stream().anyMatch(hook -> hook.id().equals(id))
                || Stream.of("delete", "patch", "update")
                        .anyMatch(verb -> mayMake(new Request(verb, id.group(), resource, id.namespace(), id.name())))
                || (error.isNotFound() && mayMake(missing));
    }

    /** Whether one of the hooks may create, change or delete objects of this kind. */
    boolean mayWrite(ApiResource kind, String namespace) {
        String group = ObjectId.of(kind.apiVersion(), kind.kind(), "", "").group();
        String name = kind.namespaced() ? "" : namespace;
        return Stream.of("create", "delete", "patch", "update")
                .anyMatch(verb -> mayMake(new Request(verb, group, kind.plural(), namespace, name)));
    }

    /** Whether a hook may write objects of any kind. One that has its own ServiceAccount is taken to call the API. */
    boolean mayCallTheApi(String namespace) {
        return pods().anyMatch(pod -> !pod.serviceAccount().equals("default"))
                || mayWrite(ApiResource.NAMESPACES, namespace);
    }

    private Stream<Workload> pods() {
        return new ObjectGraph(hooks).workloads();
    }

    /** A hook with a kubeconfig of its own, or whose rights the account may not see, may do anything. */
    private boolean mayMake(Request request) {
        try {
            return pods().anyMatch(pod ->
                    pod.template().toString().toLowerCase(Locale.ROOT).contains("kubeconfig")
                            || hooks.stream().anyMatch(binding -> grants(binding, request))
                            || isGranted(pod, request));
        } catch (ApiException cannotSee) {
            return true;
        }
    }

    /** A namespace's admin may ask about that namespace, but not about the cluster. */
    private boolean isGranted(Workload pod, Request request) {
        boolean local = !request.namespace().isEmpty();
        String kind = local ? "LocalSubjectAccessReview" : "SubjectAccessReview";
        String home = pod.id().namespace();
        ObjectNode review = Json.object().put("apiVersion", AUTHORIZATION).put("kind", kind);
        review.putObject("metadata").put("namespace", request.namespace());
        ObjectNode spec =
                review.putObject("spec").put("user", "system:serviceaccount:" + home + ":" + pod.serviceAccount());
        List.of("system:serviceaccounts", "system:serviceaccounts:" + home, "system:authenticated")
                .forEach(spec.putArray("groups")::add);
        spec.putObject("resourceAttributes")
                .put("verb", request.verb())
                .put("group", request.group())
                .put("resource", request.resource())
                .put("namespace", request.namespace())
                .put("name", request.name());
        ApiResource reviews = new ApiResource(AUTHORIZATION, kind, kind.toLowerCase(Locale.ROOT) + "s", local, false);
        return client.dryRun().create(reviews, KubeObject.of(review)).flag("/status/allowed");
    }

    /** A binding that is itself a hook does not exist yet, so the server cannot answer for it. */
    private boolean grants(KubeObject binding, Request request) {
        if (!binding.isAny("RoleBinding", "ClusterRoleBinding")) {
            return false;
        }
        String kind = binding.text("/roleRef/kind");
        String name = binding.text("/roleRef/name");
        ApiResource roles = new ApiResource(
                binding.apiVersion(), kind, kind.toLowerCase(Locale.ROOT) + "s", kind.equals("Role"), false);
        return Lists.first(hooks, hook -> hook.is(kind) && hook.name().equals(name))
                .or(() -> client.get(roles, binding.namespace(), name))
                .filter(role -> allows(role, request.resource(), request.verb()))
                .isPresent();
    }

    static boolean allows(KubeObject role, String resource, String verb) {
        return role.items("/rules").stream()
                .anyMatch(rule -> covers(rule, "/resources", resource) && covers(rule, "/verbs", verb));
    }

    private static boolean covers(JsonNode rule, String list, String value) {
        return Lists.any(Json.items(rule, list), item -> List.of("*", value).contains(Json.text(item, "")));
    }
}
