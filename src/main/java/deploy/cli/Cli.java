package deploy.cli;

import deploy.helm.Helm;
import deploy.kube.RunContext;
import deploy.kube.Transport;
import deploy.kube.config.Connection;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command line in, an exit code out. The launcher has put the command first. */
public final class Cli {
    private final Host host;
    private final StopSignal stop = new StopSignal();
    private final AtomicBoolean signalled = new AtomicBoolean();
    private volatile @Nullable Events events;
    private volatile @Nullable Invocation invocation;

    public Cli(Host host) {
        this.host = host;
    }

    public int run(List<String> words) {
        Optional<BaseCommand> named = words.stream().findFirst().flatMap(BaseCommand::named);
        if (named.isEmpty()) {
            return print(words.equals(List.of("--version")) ? Usage.version() : Usage.overview());
        }
        BaseCommand command = named.get();
        ParsedFlags flags = new ParsedFlags(command.spec(), words.subList(1, words.size()), host.environment());
        return command.global.help
                ? print(Usage.of(command.spec()))
                : run(command, flags, new Outputs(host, command, flags));
    }

    /** The first signal ends the run in good order. Returns true for a later one: the process should end at once. */
    public boolean signal(String name) {
        Events current = events;
        if (signalled.compareAndSet(false, true) && current != null) {
            stop.raise(new StopSignal.Cancelled(name));
            current.step("Received " + name + ": stopping. A second signal exits at once.");
            return false;
        }
        if (current != null) {
            current.emit(new Ending(
                    Outcome.FAILED,
                    "context canceled: received a second signal",
                    "The next run recovers the release by itself."));
        }
        return true;
    }

    private int run(BaseCommand command, ParsedFlags flags, Outputs outputs) {
        Events told = outputs.events();
        events = told;
        try {
            outputs.openReports();
            flags.throwIfErrors();
            Success success = connectAndRun(command, flags, outputs);
            told.emit(new Ending(success.outcome(), "", success.state()));
            return success.exitCode();
        } catch (DeployException e) {
            told.emit(ending(e, command, outputs));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError bug) {
            Stream.of(bug.getStackTrace()).forEach(frame -> told.debug("at " + frame));
            told.emit(new Ending(
                    Outcome.FAILED, "internal error: " + bug + ". Please report it, with the output of --debug", ""));
        }
        return 1;
    }

    private Success connectAndRun(BaseCommand command, ParsedFlags flags, Outputs outputs) {
        Helm helm = new Helm(host.helm(), stop);
        command.warnOfIgnoredFlags(helm, outputs.events()::warn);
        Connection connection = Connection.open(command.connection.kubeOptions(), host.environment());
        try (Transport transport = host.wire().apply(connection)) {
            RunContext context = RunContext.of(
                    transport,
                    command.connection.throttle(),
                    outputs.events(),
                    stop,
                    host.clock(),
                    command.runFlags.timeout());
            Invocation started = new Invocation(host, command, flags, helm, outputs, context, connection.namespace());
            invocation = started;
            return command.run(started);
        }
    }

    private Ending ending(DeployException error, BaseCommand command, Outputs outputs) {
        Invocation current = invocation;
        if (signalled.get()
                && command instanceof DeployCommand
                && current != null
                && !current.releaseName().isEmpty()) {
            outputs.printText("Release " + current.releaseName() + " has been cancelled.\n");
        }
        String message = (current == null ? "" : current.errorPrefix()) + error.getMessage();
        return error instanceof Failure failure
                ? new Ending(failure.outcome(), message, failure.state())
                : new Ending(Outcome.FAILED, message, "");
    }

    private int print(String text) {
        host.stdout().stream().print(text);
        host.stdout().stream().flush();
        return 0;
    }
}
