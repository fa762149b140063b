package deploy.plan.check;

import deploy.graph.Reference;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a pod template names, and neither the chart nor the cluster has. It may yet come, so it only warns. */
record MissingReferences(KubeClient client, Outlook outlook) {
    record Use(ObjectId workload, Reference reference) {}

    private static final Map<String, ApiResource> KINDS = Map.of(
            "Secret", ApiResource.SECRETS,
            "ConfigMap", ApiResource.CONFIG_MAPS,
            "PersistentVolumeClaim", ApiResource.CLAIMS,
            "ServiceAccount", new ApiResource("v1", "ServiceAccount", "serviceaccounts", true, false));

    /** Every namespace gets these a moment after it is made. */
    private static final Set<String> BUILT_IN =
            Set.of("ServiceAccount/default", "ConfigMap/kube-root-ca.crt", "ConfigMap/openshift-service-ca.crt");

    /** By the object that is named, so that each is read once. */
    Map<ObjectId, List<Use>> uses() {
        return outlook.workloads()
                .filter(each -> !each.isSkipped())
                .flatMap(each -> each.workload().stream()
                        // A Job that exists has had its pods.
                        .filter(workload -> workload.wantsPods() && (!each.id().is("Job") || each.changesTemplate()))
                        .flatMap(workload ->
                                Reference.ofPods(workload.object()).stream().distinct())
                        .map(reference -> new Use(each.id(), reference)))
                .filter(use -> !use.reference().optional()
                        && KINDS.containsKey(use.reference().target().kind())
                        && !BUILT_IN.contains(use.reference().target().toString()))
                .collect(Collectors.groupingBy(
                        use -> use.reference().target(), LinkedHashMap::new, Collectors.toList()));
    }

    List<CheckResult> check(ObjectId target, List<Use> uses) {
        ApiResource kind = Objects.requireNonNull(KINDS.get(target.kind()));
        Optional<KubeObject> found = outlook.objects()
                .filter(object -> object.id().equals(target))
                .findFirst()
                .or(() -> client.get(kind, target.namespace(), target.name()));
        return uses.stream()
                .flatMap(use -> lack(use.reference(), found)
                        .filter(what -> !mayBeMade(target, kind))
                        .map(what -> new CheckResult(
                                use.workload(),
                                "its pods need " + what + ", which neither the chart nor the cluster has",
                                false))
                        .stream())
                .toList();
    }

    private static Optional<String> lack(Reference reference, Optional<KubeObject> found) {
        if (found.isEmpty()) {
            return Optional.of(reference.target().toString());
        }
        Map<String, String> data = Reference.data(found.get().json());
        // An empty one is there for a controller to fill, and generators take the keys from an annotation.
        boolean hasKey = reference.key().isEmpty()
                || data.isEmpty()
                || data.containsKey(reference.key())
                || found.get().annotations().entrySet().stream()
                        .anyMatch(note -> note.getKey().contains("generat")
                                && note.getValue().contains(reference.key()));
        return hasKey ? Optional.empty() : Optional.of("the key " + reference.key() + " of " + reference.target());
    }

    private boolean mayBeMade(ObjectId target, ApiResource kind) {
        return outlook.grants(kind.plural(), "create", "patch", "update")
                || outlook.objects().anyMatch(object -> mayMake(object, target));
    }

    private boolean mayMake(KubeObject object, ObjectId target) {
        String name = target.name();
        if (object.is("StatefulSet")) {
            return target.is("PersistentVolumeClaim")
                    && object.items("/spec/volumeClaimTemplates").stream()
                            .anyMatch(claim ->
                                    name.startsWith(Json.text(claim, "/metadata/name") + "-" + object.name() + "-"));
        }
        if (Transition.workloadOf(object).isPresent()) {
            return (object.is("Job") || outlook.hooks().contains(object)) && mayCallTheApi(object, name);
        }
        if (object.id().isCustom()) {
            // Operators name what they make after the resource, or as the resource tells them to.
            return !Outlook.makesNothing(object)
                    && (name.contains(object.name()) || object.json().toString().contains('"' + name + '"'));
        }
        // cert-manager serves an annotated Ingress, and OpenShift an annotated Service.
        return target.is("Secret")
                && object.annotations().entrySet().stream()
                        .anyMatch(note -> (note.getKey().contains("secret")
                                        && note.getValue().equals(name))
                                || (note.getKey().matches("cert-manager\\.io/.*|kubernetes\\.io/tls-acme")
                                        && object.at("/spec/tls").toString().contains('"' + name + '"')));
    }

    /** It has an account whose rights the chart does not show, or the name is in its command. */
    private boolean mayCallTheApi(KubeObject job, String name) {
        String account = Json.text(job.podSpec(), "/serviceAccountName");
        boolean foreignAccount = !account.matches("|default")
                && outlook.objects()
                        .noneMatch(object ->
                                object.is("ServiceAccount") && object.name().equals(account));
        return foreignAccount
                || Stream.of("command", "args", "value")
                        .flatMap(field -> job.podSpec().findValues(field).stream())
                        .anyMatch(words -> words.toString().contains(name));
    }
}
