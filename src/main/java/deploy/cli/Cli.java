package deploy.cli;

import deploy.helm.Helm;
import deploy.kube.RunContext;
import deploy.kube.Transport;
import deploy.kube.config.Connection;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.report.Events;
import deploy.report.Text;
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
        Optional<Command> command = words.stream().findFirst().flatMap(Command::named);
        if (command.isEmpty()) {
            return print(words.equals(List.of("--version")) ? Help.version() : Help.overview());
        }
        List<String> rest = words.subList(1, words.size());
        if (rest.equals(List.of("--help"))) {
            return print(Help.of(command.get()));
        }
        try {
            Arguments arguments = Parser.parse(command.get(), rest, host.environment());
            return arguments.isOn(Flag.HELP)
                    ? print(Help.of(command.get()))
                    : run(arguments, new Outputs(host, arguments));
        } catch (DeployException e) {
            host.stderr().stream().println("Error: " + Text.printable(e.getMessage()));
            return 1;
        }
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

    private int run(Arguments arguments, Outputs outputs) {
        Events told = outputs.events();
        events = told;
        try {
            outputs.openReports();
            arguments.throwIfErrors();
            arguments.oneOf(Flag.COLOR, "auto", "auto", "always", "never");
            Success success = connectAndRun(arguments, outputs);
            told.emit(new Ending(success.outcome(), "", success.state()));
            return success.exitCode();
        } catch (DeployException e) {
            told.emit(ending(e, arguments, outputs));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError bug) {
            Stream.of(bug.getStackTrace()).forEach(frame -> told.debug("at " + frame));
            told.emit(new Ending(
                    Outcome.FAILED, "internal error: " + bug + ". Please report it, with the output of --debug", ""));
        }
        return 1;
    }

    private Success connectAndRun(Arguments arguments, Outputs outputs) {
        Choices choices = new Choices(arguments, new Helm(host.helm(), stop));
        choices.warnOfNoEffect(outputs.events()::warn);
        Connection connection = Connection.open(Choices.connection(arguments), host.environment());
        try (Transport transport = host.wire().apply(connection)) {
            RunContext context = RunContext.of(
                    transport, choices.throttle(), outputs.events(), stop, host.clock(), choices.timeout());
            Invocation started = new Invocation(host, choices, outputs, context, connection.namespace());
            invocation = started;
            return started.run();
        }
    }

    private Ending ending(DeployException error, Arguments arguments, Outputs outputs) {
        Invocation current = invocation;
        boolean deploys = arguments.command() == Command.INSTALL || arguments.command() == Command.UPGRADE;
        if (signalled.get()
                && deploys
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
