package deploy.prune;

import deploy.model.KubeObject;
import deploy.policy.Policy;
import deploy.release.Leftovers;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Objects that are to leave the release, with all that the gate must know of it. Every object has its namespace.
 *
 * @param staying what the release has afterwards
 * @param hooks the hooks of the revision that stays
 * @param former what the revisions in force declared
 * @param earlier what earlier runs have kept
 */
public record Removal(
        Purpose purpose,
        List<PruneCandidate> candidates,
        List<KubeObject> staying,
        List<KubeObject> hooks,
        List<KubeObject> former,
        Leftovers earlier,
        Policy policy) {
    public enum Purpose {
        /** An upgrade or a rollback that was asked for. */
        PRUNE,
        /** --atomic or --cleanup-on-fail. */
        UNDO,
        UNINSTALL
    }

    public Removal of(List<PruneCandidate> others) {
        return new Removal(purpose, others, staying, hooks, former, earlier, policy);
    }

    /** Takes these candidates out, and counts them as staying. */
    public Removal sparing(Predicate<PruneCandidate> spared) {
        List<KubeObject> all = Stream.concat(
                        staying.stream(), candidates.stream().filter(spared).map(PruneCandidate::live))
                .toList();
        return new Removal(
                purpose, candidates.stream().filter(spared.negate()).toList(), all, hooks, former, earlier, policy);
    }

    boolean deletesData(PruneCandidate candidate) {
        return policy.of(candidate.declared()).deleteData();
    }
}
