package deploy.helm;

import deploy.util.DeployException;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run of Helm that starts before it is known to be needed. Its output is used at most once. */
final class EarlyRun {
    private record Started(RenderInput input, Supplier<HelmRunner.Output> output, StopSignal stop) {}

    private @Nullable Started started;

    /** @param stop ends this run and nothing else */
    synchronized void start(RenderInput input, Supplier<HelmRunner.Output> run, StopSignal stop) {
        started = new Started(input, Parallel.start(run), stop);
    }

    /** The output, if the run was for this input. Throws what the run threw. */
    synchronized Optional<HelmRunner.Output> take(RenderInput needed) {
        Started run = started;
        if (run == null || !run.input().equals(needed)) {
            discard();
            return Optional.empty();
        }
        started = null;
        return Optional.of(run.output().get());
    }

    /** Stops an unused run and waits for its end, so that neither Helm nor its temporary files outlive deploy. */
    @SuppressWarnings("ReturnValueIgnored") // Getting the output is how the run is awaited.
    synchronized void discard() {
        Started run = started;
        started = null;
        try {
            if (run != null) {
                run.stop().raise(new StopSignal.Cancelled("the end of an unused render"));
                run.output().get();
            }
        } catch (DeployException unneeded) {
            // The render that is needed reports its own errors.
        }
    }
}
