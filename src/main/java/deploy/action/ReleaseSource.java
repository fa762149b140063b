package deploy.action;

import deploy.helm.RenderInput;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Plan;
import deploy.release.History;
import deploy.release.Release;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Where the content of the next revision comes from: a chart that Helm renders, or a saved plan. */
public sealed interface ReleaseSource permits RenderedChart, AppliedPlan {
    /** The next record, with its number and time. Throws RenderException if the templates fail. */
    Release release(RenderInput input, Optional<InstallRetry> retry);

    /** Starts on the record that {@link #release} will probably be asked for next. */
    default void startEarly(RenderInput input) {}

    /** Drops what {@link #startEarly} began, if it has not been used. */
    default void discardEarly() {}

    /** Starts to get the chart's crds/. */
    Supplier<List<KubeObject>> crds(RenderInput input, Optional<InstallRetry> retry);

    /** The Secrets that the templates have read. */
    Set<ObjectId> lookups();

    boolean reusesValues();

    /** Whether {@link #release} runs a program of the user's, which may change the cluster. */
    boolean runsPostRenderer();

    /** What Helm's own dry run prints. */
    String helmsDryRun(RenderInput input, boolean byUpgrade, boolean onServer);

    /** Throws if the source is not for this cluster or this history. It comes before any write, and before the wait for the lock. */
    default void requireUsable() {}

    /** Throws if the source was made on another history. */
    default void requireCurrent(History history) {}

    /** Throws if the checked plan may not run. */
    default void requireAllowed(Plan checked) {}
}
