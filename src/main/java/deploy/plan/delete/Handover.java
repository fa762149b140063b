package deploy.plan.delete;

import deploy.model.KubeObject;
import deploy.plan.delete.DeletionDecision.Kept;
import deploy.plan.delete.DeletionDecision.Kept.Reason;
import deploy.release.RetainedObjects.Password;
import deploy.util.Json;
import java.util.Optional;

/** The gate's rules for an object whose place another takes, which may be one that a controller is yet to make. */
record Handover(Removal removal, Optional<NameDemand> demand) {
    /** Whatever refers to it will find its successor, so being in use does not keep it. */
    boolean isReplaced(KubeObject live) {
        return removal.hooks().stream().noneMatch(hook -> hook.id().equals(live.id()))
                && (Successors.exist(live, removal)
                        || demand.filter(wish -> wish.isFor(live)).isPresent());
    }

    /** An operator may adopt what it finds under the name that it wants. */
    Optional<Kept> takenOver(PruneCandidate candidate) {
        return candidate.live().items("/metadata/ownerReferences").stream()
                .filter(owner -> Json.flag(owner, "/controller"))
                .flatMap(owner -> removal.staying().stream()
                        .filter(next -> next.id().isCustom()
                                && next.kind().equals(Json.text(owner, "/kind"))
                                && next.name().equals(Json.text(owner, "/name"))))
                .findFirst()
                .map(next -> new Kept(candidate.live(), Reason.TAKEN_OVER, next.id() + " has taken it over"));
    }

    /**
     * The successor may never come, so a password of data stays to be written over. It goes only for a maker that has
     * the new content ready, and says that it will not write over it.
     */
    Optional<Kept> risksAPassword(PruneCandidate candidate, BoundPvcs claims) {
        KubeObject live = candidate.live();
        if (!live.is("Secret")
                || !isReplaced(live)
                || removal.deletesData(candidate)
                || demand.filter(wish -> wish.isFor(live) && Successors.makes(wish.resource(), live))
                        .isPresent()) {
            return Optional.empty();
        }
        return new Passwords(claims, removal)
                .ofAllClaims().stream()
                        .filter(password -> password.secret().equals(live.id()))
                        .map(Password::claim)
                        .map(Object::toString)
                        .sorted()
                        .findFirst()
                        .map(claim -> new Kept(
                                live,
                                Reason.DATA,
                                "it may hold the only password to the data in " + claim
                                        + ", and stays for its successor to write over"));
    }

    /** On the way back, the maker that goes may own a Secret that the release declares again. */
    boolean leavesItsSecret(PruneCandidate maker) {
        return Successors.secretMadeBy(maker.live())
                .filter(secret ->
                        removal.staying().stream().anyMatch(next -> next.id().equals(secret)))
                .isPresent();
    }
}
