package deploy.action;

import deploy.helm.RenderInput;
import deploy.kube.RunContext;
import deploy.kube.SecretLookups;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Plan;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.ReleaseStore;
import deploy.saved.ClusterIdentity;
import deploy.saved.SavedPlan;
import deploy.util.DeployException;
import deploy.util.Parallel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A saved plan that is being applied. Nothing is rendered.
 *
 * @param server the address at which this run reaches the cluster
 */
public record AppliedPlan(RunContext context, ReleaseStore store, SavedPlan saved, String server)
        implements ReleaseSource {
    @Override
    public void requireUsable() {
        Supplier<ClusterIdentity> cluster = Parallel.start(
                () -> ClusterIdentity.read(context.cluster(), store.id().namespace(), server));
        History history = store.outline();
        saved.cluster().requireSameAs(cluster.get(), saved.base().isIn(history));
        saved.base().requireUnchanged(history);
    }

    @Override
    public void requireCurrent(History history) {
        saved.base().requireUnchanged(history);
    }

    @Override
    public void requireAllowed(Plan checked) {
        Map<ObjectId, String> unseen = saved.reviewed().unseenIn(checked);
        try {
            Plan.refuse("the plan is out of date. ", unseen, context.events());
        } catch (DeployException e) {
            throw new DeployException(e.getMessage() + "\nNothing was changed; make a new plan");
        }
    }

    @Override
    public Release release(RenderInput input, Optional<InstallRetry> retry) {
        SecretLookups.redact(saved.lookups(), context);
        String now = context.now().toString();
        Release release = saved.release().withInfo("last_deployed", now);
        return input.previous().isEmpty() ? release.withInfo("first_deployed", now) : release;
    }

    @Override
    public Supplier<List<KubeObject>> crds(RenderInput input, Optional<InstallRetry> retry) {
        return saved::crds;
    }

    @Override
    public Set<ObjectId> lookups() {
        return saved.lookups();
    }

    @Override
    public boolean reusesValues() {
        return false;
    }

    @Override
    public boolean runsPostRenderer() {
        return false;
    }

    @Override
    public String helmsDryRun(RenderInput input, boolean byUpgrade, boolean onServer) {
        return "";
    }
}
