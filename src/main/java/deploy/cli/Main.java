package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.cli.Host.Outlet;
import deploy.helm.HelmProcess;
import deploy.release.lock.LockTiming;
import deploy.util.DeployException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The entry point. The launcher passes what only a shell can find out as deploy.* system properties. */
public final class Main {
    private static final String SAVED = "DEPLOY_SAVED_";

    private Main() {}

    public static void main(String[] words) {
        DebugLog.selectProvider(List.of(words), System.getenv());
        Executor afterWarmup = words.length > 1 ? Warmup.start() : Runnable::run;
        // Picocli would load java.sql and more, for converters and Groovy closures that no flag uses.
        System.setProperty("picocli.converters.excludes", ".*");
        System.setProperty("picocli.disable.closures", "true");
        Host host = new Host(
                new HelmProcess(System.getProperty("deploy.helm", "helm"), environment()),
                environment(),
                System.in,
                outlet(FileDescriptor.out, "deploy.stdout.terminal"),
                outlet(FileDescriptor.err, "deploy.stderr.terminal"),
                Clock.system(ZoneId.systemDefault()),
                LockTiming.STANDARD,
                transport -> transport);
        Cli cli = new Cli(host, afterWarmup);
        Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> cli.reportUncaught(bug));
        Consumer<String> onSignal = name -> {
            if (cli.signal(name)) {
                Runtime.getRuntime().halt(1);
            }
        };
        if (Boolean.getBoolean("deploy.memory.guard")) {
            MemoryGuard.start(() -> {
                try {
                    cli.abandon(DeployException.outOfMemory().getMessage());
                } finally {
                    Runtime.getRuntime().halt(1);
                }
            });
        }
        Long helm = Long.getLong("deploy.plugin.of");
        boolean relayed = helm != null || Boolean.getBoolean("deploy.signals.relayed");
        Consumer<String> handler = relayed ? Signals.withoutDuplicates(onSignal, host.clock()) : onSignal;
        Signals.handle(handler);
        if (helm != null) {
            Signals.whenOrphaned(helm, () -> handler.accept("the signal that ended Helm"));
        }
        System.exit(cli.run(List.of(words)));
    }

    /** The launcher changes some variables for the JVM's sake. Helm and plugins get the user's own. */
    private static Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        System.getenv().forEach((saved, value) -> {
            if (saved.startsWith(SAVED)) {
                environment.remove(saved);
                environment.compute(saved.substring(SAVED.length()), (name, ours) -> value.isEmpty() ? null : value);
            }
        });
        return environment;
    }

    private static Outlet outlet(FileDescriptor descriptor, String terminalProperty) {
        return new Outlet(
                new PrintStream(new FileOutputStream(descriptor), true, UTF_8), Boolean.getBoolean(terminalProperty));
    }
}
