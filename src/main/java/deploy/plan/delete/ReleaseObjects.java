package deploy.plan.delete;

import deploy.graph.ObjectGraph;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.LastApplied;
import deploy.policy.Policy;
import deploy.release.RetainedObjects;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the release has before and after a plan. Every object has its namespace.
 *
 * @param before each way in which the revisions since the last good one declared their objects
 * @param after the objects that stay or come
 * @param hooks the hooks of the revision that stays
 * @param retained what earlier runs have retained
 */
public record ReleaseObjects(
        Purpose purpose,
        ObjectGraph before,
        ObjectGraph after,
        List<KubeObject> hooks,
        RetainedObjects retained,
        Past past,
        Policy policy) {
    public enum Purpose {
        /** An install, an upgrade, or a rollback that was asked for. */
        DEPLOY,
        /** What --atomic or --cleanup-on-fail does after a failure. */
        UNDO,
        UNINSTALL
    }

    /** Questions that only the stored revisions can answer. Old records are read only when one is asked. */
    public interface Past {
        /** The objects of the last good revision, and those that it retained. */
        Set<ObjectId> lastGoodObjects();

        /** Whether a stored revision has this live object as a hook. */
        boolean hadAsHook(KubeObject live);

        /** How the release's hooks have declared this live object; empty if no hook of the release made it. */
        Optional<LastApplied> asHook(KubeObject live);

        /** Whether a failed revision created the object, and no good one has declared it. */
        boolean onlyFailedWith(ObjectId id);

        /** The objects over which the revisions since the last good one have failed. */
        Set<ObjectId> unready();
    }

    /** The same, with more objects that stay. */
    public ReleaseObjects keeping(List<KubeObject> more) {
        return new ReleaseObjects(purpose, before, after.and(more), hooks, retained, past, policy);
    }

    public boolean wasRetained(ObjectId id) {
        return retained.has(id);
    }

    /** The objects that stay, and the hooks that stay or can run again. */
    ObjectGraph users() {
        return after.and(Lists.filter(hooks, hook -> purpose != Purpose.UNINSTALL && !runsOnlyAtInstall(hook)));
    }

    private static boolean runsOnlyAtInstall(KubeObject hook) {
        return (hook.is("Job") || hook.is("Pod"))
                && hook.annotation("helm.sh/hook").matches("([\\s,]*(pre|post)-install)+\\s*");
    }

    public boolean deletesData(KubeObject declared) {
        return policy.of(declared).deleteData();
    }
}
