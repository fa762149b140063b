package deploy.helm;

import deploy.util.DeployException;
import deploy.util.Parallel;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A run of Helm that starts before it is known to be needed. Its output is used at most once. */
final class EarlyRun {
    private @Nullable RenderInput input;
    private @Nullable Supplier<HelmRunner.Output> output;

    synchronized void start(RenderInput expected, Supplier<HelmRunner.Output> run) {
        input = expected;
        output = Parallel.start(run);
    }

    /** The output, if the run was for this input. Throws what the run threw. */
    synchronized Optional<HelmRunner.Output> take(RenderInput needed) {
        if (output == null || !needed.equals(input)) {
            discard();
            return Optional.empty();
        }
        Supplier<HelmRunner.Output> taken = output;
        output = null;
        return Optional.of(taken.get());
    }

    /** Waits for an unused run, so that neither Helm nor its temporary files outlive deploy. */
    @SuppressWarnings("ReturnValueIgnored") // Getting the output is how the run is awaited.
    synchronized void discard() {
        try {
            if (output != null) {
                output.get();
            }
        } catch (DeployException unneeded) {
            // The render that is needed reports its own errors.
        } finally {
            output = null;
        }
    }
}
