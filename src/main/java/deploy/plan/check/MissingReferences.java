package deploy.plan.check;

import deploy.graph.CustomKinds;
import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Finds what a pod template names, and neither the chart nor the cluster has. It may yet come, so it only warns. */
record MissingReferences(KubeClient client, PlannedState planned) {
    record Use(ObjectId workload, Reference reference) {}

    private static final Map<String, ApiResource> KINDS = Map.of(
            "Secret", ApiResource.SECRETS,
            "ConfigMap", ApiResource.CONFIG_MAPS,
            "PersistentVolumeClaim", ApiResource.PVCS,
            "ServiceAccount", ApiResource.SERVICE_ACCOUNTS);

    /** Every namespace gets these a moment after it is made. */
    private static final Set<String> BUILT_IN =
            Set.of("ServiceAccount/default", "ConfigMap/kube-root-ca.crt", "ConfigMap/openshift-service-ca.crt");

    /** The required references, grouped by their target so that each target is read once. */
    Map<ObjectId, List<Use>> uses() {
        Map<ObjectId, List<Use>> uses = new LinkedHashMap<>();
        for (ObjectChange each :
                planned.workloads().filter(MissingReferences::makesPods).toList()) {
            for (Reference reference : new LinkedHashSet<>(Reference.ofPods(each.after()))) {
                ObjectId target = reference.target();
                if (!reference.optional()
                        && KINDS.containsKey(target.kind())
                        && !BUILT_IN.contains(target.toString())) {
                    uses.computeIfAbsent(target, key -> new ArrayList<>()).add(new Use(each.id(), reference));
                }
            }
        }
        return uses;
    }

    /** A Job that exists has already had its pods. */
    private static boolean makesPods(ObjectChange each) {
        return !each.policy().skip()
                && new Workload(each.after()).wantsPods()
                && (!each.id().is("Job") || each.changesPodTemplate());
    }

    List<CheckResult> check(ObjectId target, List<Use> uses) {
        ApiResource kind = Objects.requireNonNull(KINDS.get(target.kind()));
        Optional<KubeObject> found = planned.declared(target).or(() -> client.get(kind, target));
        String message = "its pods need %s, which neither the chart nor the cluster has";
        List<CheckResult> missing = Lists.mapPresent(
                uses,
                use -> lack(use.reference(), found)
                        .map(what -> new CheckResult(use.workload(), message.formatted(what), false)));
        return missing.isEmpty() || mayBeMade(target, kind) ? List.of() : missing;
    }

    private static Optional<String> lack(Reference reference, Optional<KubeObject> found) {
        if (found.isEmpty()) {
            return Optional.of(reference.target().toString());
        }
        Map<String, String> data = Reference.data(found.get().json());
        // An empty one is there for a controller to fill, and generators take the keys from an annotation.
        String key = reference.key();
        boolean generated = Lists.any(
                found.get().annotations().entrySet(),
                note -> note.getKey().contains("generat") && note.getValue().contains(key));
        boolean hasKey = key.isEmpty() || data.isEmpty() || data.containsKey(key) || generated;
        return hasKey ? Optional.empty() : Optional.of("the key " + reference.key() + " of " + reference.target());
    }

    private boolean mayBeMade(ObjectId target, ApiResource kind) {
        return planned.mayChangeFirst(kind, target.namespace())
                || planned.grants(kind, "patch", "update")
                || new HookAccess(client, planned.postHooks()).mayWrite(kind, target.namespace())
                || planned.objects().anyMatch(object -> makes(object, target));
    }

    private static boolean makes(KubeObject object, ObjectId target) {
        return new Workload(object).ordinalOf(target).isPresent()
                || CustomKinds.makesSecret(object, target)
                // cert-manager writes the Secret of an annotated Ingress, and OpenShift that of an annotated Service.
                || (target.is("Secret")
                        && object.annotations().entrySet().stream()
                                .anyMatch(note -> note.getKey().endsWith("serving-cert-secret-name")
                                        ? note.getValue().equals(target.name())
                                        : note.getKey().matches("cert-manager\\.io/.*|kubernetes\\.io/tls-acme")
                                                && Reference.in(object).contains(new Reference(target, "", false))));
    }
}
