package deploy.plan;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.plan.delete.Removal;
import deploy.policy.Policy;
import deploy.release.Release;
import java.util.List;

/**
 * What the release is to have.
 *
 * @param crds the chart's crds/, which define kinds and are never pruned
 */
public record DesiredState(
        List<KubeObject> objects,
        List<KubeObject> hooks,
        List<KubeObject> crds,
        Mode mode,
        Removal.Purpose purpose,
        Policy policy) {
    public enum Mode {
        /** A foreign object or an unknown kind is a fault. */
        RENDERED,
        TAKE_OWNERSHIP,
        /** A stored revision must be restorable: such objects are passed over, and removed API versions replaced. */
        STORED
    }

    public static DesiredState stored(Release release, Removal.Purpose purpose, Policy policy) {
        return new DesiredState(
                Manifest.objects(release.manifest()), release.hookObjects(), List.of(), Mode.STORED, purpose, policy);
    }

    public static DesiredState nothing(Removal.Purpose purpose, Policy policy) {
        return new DesiredState(List.of(), List.of(), List.of(), Mode.STORED, purpose, policy);
    }

    /** What hooks have created under a name of the chart's is the chart's to take. */
    public DesiredState afterHooks() {
        return new DesiredState(
                objects, hooks, crds, mode == Mode.RENDERED ? Mode.TAKE_OWNERSHIP : mode, purpose, policy);
    }
}
