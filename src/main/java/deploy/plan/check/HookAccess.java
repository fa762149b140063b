package deploy.plan.check;

import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiException.Reason;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.ApplyError;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tells whether a pre hook that has not run yet could cure a refusal through the API, as one does that deletes a
 * StatefulSet whose immutable field changes.
 *
 * @param hooks their objects, each with its namespace
 */
record HookAccess(KubeClient client, List<KubeObject> hooks) {
    private static final String AUTHORIZATION = "authorization.k8s.io/v1";
    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    private record Account(String namespace, String name) {
        String user() {
            return "system:serviceaccount:" + namespace + ":" + name;
        }

        List<String> groups() {
            return List.of("system:serviceaccounts", "system:serviceaccounts:" + namespace, "system:authenticated");
        }
    }

    private record Request(String verb, String group, String resource, String namespace, String name) {}

    boolean mayCure(ApplyError refusal) {
        List<Request> cures = cures(refusal);
        return !cures.isEmpty()
                && hooks.stream()
                        .anyMatch(hook -> hook.id().equals(refusal.change().id())
                                || (hook.podSpec().isObject() && mayMake(cures, hook)));
    }

    /** Whether one of the hooks may create, change or delete objects of this kind. */
    public boolean mayWrite(ApiResource kind, String namespace) {
        String group = ObjectId.of(kind.apiVersion(), kind.kind(), "", "").group();
        List<Request> writes = Stream.of("create", "delete", "patch", "update")
                .map(verb -> new Request(verb, group, kind.plural(), namespace, kind.namespaced() ? "" : namespace))
                .toList();
        return hooks.stream().anyMatch(hook -> hook.podSpec().isObject() && mayMake(writes, hook));
    }

    /** For a cure of no known kind: a hook that was given an account is meant to call the API. */
    public boolean mayCallTheApi(String namespace) {
        return hooks.stream().anyMatch(hook -> !accountOf(hook).name().equals("default"))
                || mayWrite(ApiResource.NAMESPACES, namespace);
    }

    /** None for a new object that is invalid in itself, or for a permission that this account lacks. */
    private static List<Request> cures(ApplyError refusal) {
        ObjectChange change = refusal.change();
        ApiException error = refusal.error();
        if (error.isRbacDenied() || (change.live().isEmpty() && error.reason() == Reason.INVALID)) {
            return List.of();
        }
        ObjectId id = change.id();
        List<Request> cures = new ArrayList<>();
        Stream.of("delete", "patch", "update")
                .forEach(verb -> cures.add(
                        new Request(verb, id.group(), change.resource().plural(), id.namespace(), id.name())));
        if (error.isNotFound()) {
            cures.add(new Request(
                    "create", error.details().group(), error.details().kind(), id.namespace(), ""));
        }
        return cures;
    }

    private boolean mayMake(List<Request> requests, KubeObject hook) {
        JsonNode pod = hook.podSpec();
        if (pod.toString().toLowerCase(Locale.ROOT).contains("kubeconfig")) {
            return true;
        }
        Account account = accountOf(hook);
        try {
            return requests.stream()
                    .anyMatch(request -> isGrantedByHook(account, request) || isGranted(account, request));
        } catch (ApiException cannotSee) {
            return true;
        }
    }

    private static Account accountOf(KubeObject hook) {
        return new Account(hook.namespace(), new Workload(hook).serviceAccount());
    }

    /** A namespace's admin may ask about that namespace, but not about the cluster. */
    private boolean isGranted(Account account, Request request) {
        boolean local = !request.namespace().isEmpty();
        String kind = local ? "LocalSubjectAccessReview" : "SubjectAccessReview";
        ObjectNode review = Json.object().put("apiVersion", AUTHORIZATION).put("kind", kind);
        review.putObject("metadata").put("namespace", request.namespace());
        ObjectNode spec = review.putObject("spec").put("user", account.user());
        account.groups().forEach(spec.putArray("groups")::add);
        spec.putObject("resourceAttributes")
                .put("verb", request.verb())
                .put("group", request.group())
                .put("resource", request.resource())
                .put("namespace", request.namespace())
                .put("name", request.name());
        ApiResource reviews = new ApiResource(AUTHORIZATION, kind, kind.toLowerCase(Locale.ROOT) + "s", local, false);
        return client.dryRun().create(reviews, KubeObject.of(review)).flag("/status/allowed");
    }

    /** Through a binding that is itself a hook, and so may not exist yet. */
    private boolean isGrantedByHook(Account account, Request request) {
        return hooks.stream()
                .filter(binding -> binding.is("ClusterRoleBinding")
                        || (binding.is("RoleBinding") && binding.namespace().equals(request.namespace())))
                .filter(binding -> binding.items("/subjects").stream()
                        .map(subject -> Json.text(subject, "/name"))
                        .anyMatch(name -> name.equals(account.name())
                                || name.equals(account.user())
                                || account.groups().contains(name)))
                .flatMap(binding -> role(binding).stream())
                .flatMap(role -> role.items("/rules").stream())
                .anyMatch(rule -> covers(rule, "/verbs", request.verb())
                        && covers(rule, "/apiGroups", request.group())
                        && covers(rule, "/resources", request.resource()));
    }

    private Optional<KubeObject> role(KubeObject binding) {
        String kind = binding.text("/roleRef/kind");
        String name = binding.text("/roleRef/name");
        ApiResource roles =
                new ApiResource(RBAC, kind, kind.toLowerCase(Locale.ROOT) + "s", kind.equals("Role"), false);
        return hooks.stream()
                .filter(hook -> hook.is(kind) && hook.name().equals(name))
                .findFirst()
                .or(() -> client.get(roles, binding.namespace(), name));
    }

    static boolean covers(JsonNode rule, String list, String value) {
        return Json.items(rule, list).stream()
                .map(item -> Json.text(item, ""))
                .anyMatch(item -> item.equals("*") || item.equals(value));
    }
}
