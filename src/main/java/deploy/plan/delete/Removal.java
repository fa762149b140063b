package deploy.plan.delete;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.policy.Policy;
import deploy.release.RetainedObjects;
import java.util.List;
import java.util.Set;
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
        RetainedObjects earlier,
        Past past,
        Policy policy) {
    public enum Purpose {
        /** An upgrade or a rollback that was asked for. */
        PRUNE,
        /** --atomic or --cleanup-on-fail. */
        UNDO,
        UNINSTALL
    }

    /** What only the history can tell. Old records are read when asked for, which is seldom. */
    public interface Past {
        /** The objects of the last good revision, and those that it kept. */
        Set<ObjectId> lastGoodObjects();

        /** Whether a stored revision has this live object as a hook. */
        boolean hadAsHook(KubeObject live);

        /** Whether a failed revision created it, and no good one has declared it. */
        boolean onlyFailedWith(ObjectId id);
    }

    public Removal of(List<PruneCandidate> others) {
        return new Removal(purpose, others, staying, hooks, former, earlier, past, policy);
    }

    /** Takes these candidates out, and counts them as staying. */
    public Removal sparing(Predicate<PruneCandidate> spared) {
        List<KubeObject> all = Stream.concat(
                        staying.stream(), candidates.stream().filter(spared).map(PruneCandidate::live))
                .toList();
        return new Removal(
                purpose,
                candidates.stream().filter(spared.negate()).toList(),
                all,
                hooks,
                former,
                earlier,
                past,
                policy);
    }

    /** What stays, and the hooks that stay or will run again. */
    List<KubeObject> users() {
        return Stream.concat(
                        staying.stream(),
                        hooks.stream().filter(hook -> purpose != Purpose.UNINSTALL && !runsOnlyAtInstall(hook)))
                .toList();
    }

    private static boolean runsOnlyAtInstall(KubeObject hook) {
        return (hook.is("Job") || hook.is("Pod"))
                && hook.annotation("helm.sh/hook").matches("([\\s,]*(pre|post)-install)+\\s*");
    }

    /** Whether the live object was made from this hook, whose name the server may have generated. */
    public static boolean isRunOf(KubeObject hook, KubeObject live) {
        return hook.name().isEmpty()
                ? hook.kind().equals(live.kind())
                        && hook.namespace().equals(live.namespace())
                        && hook.text("/metadata/generateName").equals(live.text("/metadata/generateName"))
                : hook.id().equals(live.id());
    }

    boolean deletesData(PruneCandidate candidate) {
        return policy.of(candidate.declared()).deleteData();
    }
}
