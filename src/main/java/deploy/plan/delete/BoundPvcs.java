package deploy.plan.delete;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.Selector;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Finds the bound claims that would go with an object. It remembers what it reads, so each question needs a new one. */
public final class BoundPvcs {
    /** From a claim up to the custom resource whose operator made its StatefulSet, with room to spare. */
    private static final int MOST_OWNERS = 5;

    private final RunContext context;
    private final Map<String, Optional<List<KubeObject>>> byNamespace = new HashMap<>();
    private final Map<String, List<JsonNode>> ownersByUid = new HashMap<>();

    public BoundPvcs(RunContext context) {
        this.context = context;
    }

    /** Why deleting the object would lose data; empty if it would not. Claims that may not be listed count as bound. */
    public Optional<String> dataLostWith(KubeObject live) {
        if (live.is("PersistentVolumeClaim") || live.is("PersistentVolume")) {
            return Optional.of("it is bound, and may hold data").filter(why -> isBound(live));
        }
        if (live.is("Namespace")) {
            return takenAlong(in(live.name()), claim -> true);
        }
        if (live.is("StatefulSet")
                && live.text("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted")
                        .equals("Delete")
                && !live.items("/spec/volumeClaimTemplates").isEmpty()) {
            return takenAlong(in(live.namespace()), claim -> isFromTemplateOf(live, claim));
        }
        boolean mayOwn = live.id().isCustom() || !live.namespace().isEmpty() || live.is("CustomResourceDefinition");
        return mayOwn && !live.is("Pod")
                ? takenAlong(Optional.of(in(live.namespace()).orElse(List.of())), claim -> isOwnedBy(claim, live))
                : Optional.empty();
    }

    private static Optional<String> takenAlong(Optional<List<KubeObject>> claims, Predicate<KubeObject> goesAlong) {
        return claims.map(bound -> bound.stream()
                        .filter(goesAlong)
                        .findFirst()
                        .map(claim -> "deleting it would delete the bound " + claim.id()))
                .orElse(Optional.of("it may take claims along, and the account may not list them"));
    }

    /** In every namespace for "". Empty if the account may not list them. */
    public Optional<List<KubeObject>> in(String namespace) {
        return byNamespace.computeIfAbsent(namespace, key -> {
            try {
                List<KubeObject> claims = namespace.isEmpty()
                        ? context.cluster().listAllNamespaces(ApiResource.CLAIMS, Selector.ALL)
                        : context.cluster().list(ApiResource.CLAIMS, namespace, Selector.ALL);
                return Optional.of(claims.stream()
                        .filter(claim -> isBound(claim) && !claim.isTerminating())
                        .toList());
            } catch (ApiException e) {
                if (e.isForbidden()) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    /** A StatefulSet names its claims TEMPLATE-SET-ORDINAL. */
    public static boolean isFromTemplate(JsonNode template, KubeObject statefulSet, KubeObject claim) {
        return claim.namespace().equals(statefulSet.namespace())
                && claim.name()
                        .matches(Pattern.quote(Json.text(template, "/metadata/name") + "-" + statefulSet.name() + "-")
                                + "\\d+");
    }

    public static boolean isFromTemplateOf(KubeObject statefulSet, KubeObject claim) {
        return statefulSet.items("/spec/volumeClaimTemplates").stream()
                .anyMatch(template -> isFromTemplate(template, statefulSet, claim));
    }

    public static boolean isBound(KubeObject claimOrVolume) {
        return claimOrVolume.text("/status/phase").matches("Bound|Released")
                || !claimOrVolume.text("/spec/volumeName").isEmpty();
    }

    /** A claim that a pod owns is an ephemeral volume, which is meant to go with it. */
    private boolean isOwnedBy(KubeObject claim, KubeObject live) {
        List<JsonNode> owners = claim.items("/metadata/ownerReferences");
        for (int depth = 0; depth < MOST_OWNERS && !owners.isEmpty(); depth++) {
            if (owners.stream().anyMatch(owner -> goesWith(owner, live))) {
                return true;
            }
            owners = owners.stream()
                    .filter(owner -> !Json.text(owner, "/kind").equals("Pod"))
                    .flatMap(owner -> ownersOf(owner, claim.namespace()).stream())
                    .toList();
        }
        return false;
    }

    /** A CRD takes every resource of its kind along. */
    private static boolean goesWith(JsonNode owner, KubeObject live) {
        return Json.text(owner, "/uid").equals(live.uid())
                || live.defines(ObjectId.of(Json.text(owner, "/apiVersion"), Json.text(owner, "/kind"), "", ""));
    }

    private List<JsonNode> ownersOf(JsonNode owner, String namespace) {
        return ownersByUid.computeIfAbsent(Json.text(owner, "/uid"), uid -> {
            try {
                return context.discovery()
                        .findAnyVersion(Json.text(owner, "/apiVersion"), Json.text(owner, "/kind"))
                        .flatMap(resource -> context.cluster()
                                .withoutRetryOn(ApiException::isWebhookDown)
                                .get(resource, namespace, Json.text(owner, "/name")))
                        .map(found -> found.items("/metadata/ownerReferences"))
                        .orElse(List.of());
            } catch (ApiException e) {
                if (e.isForbidden() || e.isWebhookDown()) {
                    return List.of();
                }
                throw e;
            }
        });
    }
}
