package deploy.cli;

import deploy.helm.Helm;
import deploy.helm.HelmRunner;
import deploy.helm.PostRenderedTemplate;
import deploy.kube.RunContext;
import deploy.kube.Throttle;
import deploy.kube.Transport;
import deploy.kube.config.Connection;
import deploy.release.lock.RunOrder;
import deploy.report.Event.Ending;
import deploy.report.Event.Outcome;
import deploy.util.DeployException;
import deploy.util.StopSignal;
import deploy.util.TerminalPrompt;
import deploy.util.Text;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs a command line and returns its exit code. The launcher has moved the command to the front. */
public final class Cli {
    private final Host host;
    private final Executor afterWarmup;
    private final StopSignal stop = new StopSignal();
    private final AtomicBoolean signalled = new AtomicBoolean();
    private volatile @Nullable Outputs activeOutputs;

    /** The flag's value, until the kubeconfig has been read. */
    private String namespace = "";

    public Cli(Host host) {
        this(host, Runnable::run);
    }

    Cli(Host host, Executor afterWarmup) {
        this.host = host;
        this.afterWarmup = afterWarmup;
    }

    public int run(List<String> words) {
        Optional<BaseCommand> named = words.stream().findFirst().flatMap(BaseCommand::named);
        if (named.isEmpty()) {
            return runWithoutCluster(words);
        }
        BaseCommand command = named.get();
        List<String> respelled = command.respell(words.subList(1, words.size()), host.environment());
        ParsedFlags flags = new ParsedFlags(command.spec(), respelled, host.environment());
        boolean help = command.global.help;
        if (help) {
            return print(Usage.of(command.spec()));
        }
        Outputs outputs = new Outputs(host, command, flags);
        outputs.events().redactor().learnProcess(words, host.environment());
        return run(command, flags, outputs);
    }

    /**
     * Prints help, the version or completions. The launcher follows --unknown with a typo and Helm's commands, and
     * --post-render with a template command whose post-renderer Helm has refused.
     */
    private int runWithoutCluster(List<String> words) {
        try {
            if (words.indexOf("--post-render") == 0) {
                HelmRunner.Output output = new PostRenderedTemplate(host.helm().binary(), host.environment(), stop)
                        .run(words.subList(1, words.size()));
                print(output.stdout());
                return output.status();
            }
            return print(
                    switch (words.isEmpty() ? "" : words.get(0)) {
                        case "--version" -> Usage.version();
                        case "--unknown" ->
                            throw UnknownCommand.error(
                                    words.get(1), words.get(2).lines().toList());
                        case "completion" ->
                            words.contains("--help") || words.contains("-h")
                                    ? "Usage:  " + Completion.USAGE + "\n"
                                    : new Completion().script(words.subList(1, words.size()));
                        default -> Usage.overview();
                    });
        } catch (DeployException e) {
            host.stderr().stream().println("Error: " + Text.printable(e.getMessage()));
            return 1;
        }
    }

    /** The first signal stops the run cleanly. Returns true for a later one, which should end the process at once. */
    public boolean signal(String name) {
        Outputs current = activeOutputs;
        if (signalled.compareAndSet(false, true) && current != null) {
            stop.raise(new StopSignal.Cancelled(name));
            current.events().step("Received " + name + ": stopping. A second signal exits at once.");
            return false;
        }
        abandon("context canceled: received a second signal");
        return true;
    }

    /** Reports that the process is about to halt. Its record stays pending, as after a kill. */
    void abandon(String error) {
        Outputs current = activeOutputs;
        if (current != null) {
            current.events().emit(new Ending(Outcome.FAILED, error, "The next run recovers the release by itself."));
            current.deliverBriefly();
        }
    }

    /** Reports an exception from a background thread, which the JVM would print without redaction. */
    void reportUncaught(Throwable bug) {
        DeployException error = DeployException.of(bug);
        Outputs current = activeOutputs;
        if (current == null) {
            // No run has begun, so there is no secret yet.
            host.stderr().stream().println("Error: " + error.getMessage());
        } else {
            logInternalErrors(error);
            current.events().warn(error.getMessage());
        }
    }

    private int run(BaseCommand command, ParsedFlags flags, Outputs outputs) {
        activeOutputs = outputs;
        namespace = command.connection.namespace;
        DebugLog.attach(outputs.events());
        TerminalPrompt.register(outputs);
        int exitCode = 1;
        try {
            outputs.openReports();
            Success success = connectAndRun(command, flags, outputs);
            outputs.events().emit(new Ending(success.outcome(), "", success.state()));
            exitCode = success.exitCode();
        } catch (RuntimeException | Error thrown) {
            DeployException error = DeployException.of(thrown);
            logInternalErrors(error);
            openNamedReports(command, outputs);
            outputs.events().emit(ending(error, command, outputs));
        } finally {
            TerminalPrompt.unregister(outputs);
            DebugLog.detach(outputs.events());
        }
        return outputs.deliver(signalled::get) ? exitCode : 1;
    }

    /** Opens the reports named after the release, in case the run failed before it opened them. */
    private void openNamedReports(BaseCommand command, Outputs outputs) {
        try {
            outputs.openNamedReports(command.namedRelease(), namespace);
        } catch (DeployException e) {
            outputs.events().warn(e.getMessage());
        }
    }

    /** Logs the stack trace of each bug among the error's causes and suppressed exceptions. */
    private static void logInternalErrors(Throwable error) {
        Throwable cause = error.getCause();
        if (error instanceof DeployException.Bug) {
            LoggerFactory.getLogger(Cli.class).debug("internal error", cause);
        } else if (cause != null) {
            logInternalErrors(cause);
        }
        Stream.of(error.getSuppressed()).forEach(Cli::logInternalErrors);
    }

    private Success connectAndRun(BaseCommand command, ParsedFlags flags, Outputs outputs) {
        Helm helm = new Helm(host.helm(), stop);
        command.prepare(flags, host, helm);
        if (command.needsHelm()) {
            afterWarmup.execute(helm::askVersion);
        }
        command.warnOfIgnoredFlags(helm, outputs.events()::warn);
        Connection connection = Connection.open(command.connection.kubeOptions(), host.environment(), outputs.events());
        namespace = connection.namespace();
        try (Transport transport = host.wire().apply(connection)) {
            Throttle throttle = new Throttle(command.connection.qps, command.connection.burstLimit);
            RunContext context = RunContext.of(
                    transport, throttle, outputs.events(), stop, host.clock(), command.runFlags.timeout());
            return command.run(new Invocation(host, command, flags, helm, outputs, context, connection));
        }
    }

    private Ending ending(DeployException error, BaseCommand command, Outputs outputs) {
        if (signalled.get() && command instanceof DeployCommand deploying && !deploying.releaseName.isEmpty()) {
            outputs.print(new HelmOutput("Release " + deploying.releaseName + " has been cancelled.\n"));
        }
        String message = command.errorPrefix + error.getMessage();
        Outcome outcome = error instanceof RunOrder.Superseded ? Outcome.SUPERSEDED : Outcome.FAILED;
        return error instanceof Failure failure
                ? new Ending(failure.outcome, message, failure.state)
                : new Ending(outcome, message, "");
    }

    private int print(String text) {
        host.stdout().stream().print(text);
        host.stdout().stream().flush();
        return 0;
    }
}
