package deploy.plan.delete;

import deploy.graph.Reference;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.RetainedObjects.Password;
import deploy.util.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Works out which Secrets may open data that outlives its workload. Any Secret that a claim's pods read counts. */
public record Passwords(BoundPvcs claims, Removal removal) {
    /** Those of bound claims that no workload uses after the removal, whether the claims then stay or not. */
    public Set<Password> ofUnusedClaims() {
        Stream<KubeObject> losingClaims = removal.former().stream().filter(former -> !keepsItsClaims(former));
        Stream<Password> stored = removal.earlier().passwords().stream()
                .filter(password -> claims.in(password.claim().namespace())
                        .map(bound ->
                                bound.stream().anyMatch(claim -> claim.id().equals(password.claim())))
                        .orElse(true));
        return Stream.concat(stored, losingClaims.flatMap(former -> of(former, claims)))
                .filter(password -> removal.staying().stream()
                        .noneMatch(staying -> staying.podSpec().isObject() && uses(staying, stub(password.claim()))))
                .collect(Collectors.toSet());
    }

    /** Those of claims that are still in use too. */
    Set<Password> ofAllClaims() {
        return Stream.concat(
                        ofUnusedClaims().stream(), removal.former().stream().flatMap(former -> of(former, claims)))
                .collect(Collectors.toSet());
    }

    /** Why a Secret that stays must keep a key which the chart has dropped; empty if it need not. */
    public Optional<String> reasonToKeep(ObjectId secret, String key) {
        return removal.users().stream()
                .filter(staying -> Reference.in(staying).contains(new Reference(secret, key, false)))
                .findFirst()
                .map(user -> user.id() + " still reads its key " + key)
                .or(() -> openedBy(secret, key)
                        .map(claim -> "its key " + key + " may be the only password to the data in " + claim
                                + ", and goes when that has gone"));
    }

    private Optional<ObjectId> openedBy(ObjectId secret, String key) {
        // A workload that stays, and reads the whole Secret, would go on seeing a key that the chart has dropped.
        boolean stillReadWhole = removal.staying().stream()
                .flatMap(staying -> Reference.in(staying).stream())
                .anyMatch(reference ->
                        reference.target().equals(secret) && reference.key().isEmpty());
        return ofUnusedClaims().stream()
                .filter(password -> password.secret().equals(secret)
                        && (password.key().equals(key)
                                || (password.key().isEmpty() && !(stillReadWhole && hasStayingUser(password)))))
                .map(Password::claim)
                .filter(claim -> removal.candidates().stream()
                        .noneMatch(candidate -> candidate.id().equals(claim) && removal.deletesData(candidate)))
                .findFirst();
    }

    private boolean hasStayingUser(Password password) {
        return removal.former().stream()
                .filter(former -> uses(former, stub(password.claim())))
                .anyMatch(former -> successor(former).isPresent());
    }

    /** Known without a request, which spares the usual upgrade one. */
    private boolean keepsItsClaims(KubeObject former) {
        if (!former.podSpec().isObject() && !former.id().isCustom()) {
            return true;
        }
        return successor(former)
                .map(next -> claimNames(next).containsAll(claimNames(former)))
                .orElse(!former.id().isCustom() && claimNames(former).isEmpty());
    }

    private Optional<KubeObject> successor(KubeObject former) {
        return removal.staying().stream()
                .filter(next -> next.name().equals(former.name()) && next.id().equals(former.id()))
                .findFirst();
    }

    /** Each Secret that the workload reads, with each bound claim that it uses. */
    public static Stream<Password> of(KubeObject workload, BoundPvcs claims) {
        List<Reference> secrets = Reference.in(workload).stream()
                .filter(reference -> reference.target().is("Secret"))
                .filter(reference -> workload.podSpec()
                        .path("imagePullSecrets")
                        .valueStream()
                        .noneMatch(pull -> Json.text(pull, "/name")
                                .equals(reference.target().name())))
                .toList();
        if (secrets.isEmpty() || workload.namespace().isEmpty()) {
            return Stream.empty();
        }
        Stream<ObjectId> used = claims.in(workload.namespace())
                .map(bound ->
                        bound.stream().filter(claim -> uses(workload, claim)).map(KubeObject::id))
                .orElseGet(() -> claimNames(workload).stream()
                        .map(name -> new ObjectId("", "PersistentVolumeClaim", workload.namespace(), name)));
        return used.flatMap(
                claim -> secrets.stream().map(secret -> new Password(claim, secret.target(), secret.key())));
    }

    /** An operator's pods are not known, but it names or labels their claims after its resource. */
    private static boolean uses(KubeObject workload, KubeObject claim) {
        boolean byOperator = workload.id().isCustom()
                && !workload.podSpec().isObject()
                && (claim.name().contains(workload.name()) || claim.labels().containsValue(workload.name()));
        return claim.namespace().equals(workload.namespace())
                && (byOperator
                        || claimNames(workload).contains(claim.name())
                        || BoundPvcs.isFromTemplateOf(workload, claim));
    }

    /** The first claim of a template stands for all of them. */
    private static Set<String> claimNames(KubeObject workload) {
        return Stream.concat(
                        Reference.in(workload).stream()
                                .map(Reference::target)
                                .filter(target -> target.is("PersistentVolumeClaim"))
                                .map(ObjectId::name),
                        workload.items("/spec/volumeClaimTemplates").stream()
                                .map(template -> Json.text(template, "/metadata/name") + "-" + workload.name() + "-0"))
                .collect(Collectors.toSet());
    }

    private static KubeObject stub(ObjectId claim) {
        ObjectNode json = Json.object();
        json.putObject("metadata").put("namespace", claim.namespace()).put("name", claim.name());
        return KubeObject.of(json);
    }
}
