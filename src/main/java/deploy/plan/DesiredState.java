package deploy.plan;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.plan.delete.ReleaseObjects.Purpose;
import deploy.policy.Policy;
import deploy.release.Release;
import java.util.List;

/**
 * The objects that the release is to have.
 *
 * @param crds the chart's crds/, which define kinds and are never pruned
 */
public record DesiredState(
        List<KubeObject> objects,
        List<KubeObject> hooks,
        List<KubeObject> crds,
        Mode mode,
        Purpose purpose,
        Policy policy) {
    public enum Mode {
        /** An object of another release, or an unknown kind, is a fault. */
        RENDERED,
        TAKE_OWNERSHIP,
        /** A stored revision must be restorable: such objects are passed over, and removed API versions replaced. */
        STORED
    }

    public static DesiredState stored(Release release, Purpose purpose, Policy policy) {
        return new DesiredState(
                Manifest.objects(release.manifest()), release.hookObjects(), List.of(), Mode.STORED, purpose, policy);
    }

    public static DesiredState nothing(List<KubeObject> hooks, Purpose purpose, Policy policy) {
        return new DesiredState(List.of(), hooks, List.of(), Mode.STORED, purpose, policy);
    }
}
