package deploy.twin;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.cli.Cli;
import deploy.cli.Host;
import deploy.e2e.Helm;
import deploy.e2e.Sandbox;
import deploy.helm.HelmProcess;
import deploy.helm.HelmRunner;
import deploy.release.lock.LockTiming;
import deploy.twin.HistoryStep.Program;
import deploy.util.StopSignal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs Helm as a process, and deploy in this JVM. */
final class Programs {
    static final String RELEASE = "r";

    record ProgramResult(int exitCode, String output) {}

    /** The real Helm, asked for its version only once. */
    private record CachedVersionHelm(HelmProcess helm, Output version) implements HelmRunner {
        @Override
        public String binary() {
            return helm.binary();
        }

        @Override
        public Output run(List<String> arguments, byte[] records, Map<String, String> variables, StopSignal stop) {
            return arguments.get(0).equals("version") ? version : helm.run(arguments, records, variables, stop);
        }
    }

    private final Map<String, String> environment;
    private final HelmRunner renderer;

    Programs(Path home) {
        environment = Map.of(
                "PATH", System.getenv("PATH"),
                "DEPLOY_STABLE_FOR", "0s",
                "HOME", home.toString(),
                "KUBECONFIG", Sandbox.kubeconfig().toString());
        HelmProcess helm = new HelmProcess(Helm.HELM3.binary().toString(), environment);
        renderer = new CachedVersionHelm(
                helm, helm.run(List.of("version", "--short"), new byte[0], Map.of(), new StopSignal()));
    }

    Map<String, String> environment() {
        return environment;
    }

    ProgramResult run(Program program, List<String> arguments, String namespace)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(arguments);
        command.addAll(List.of("--namespace=" + namespace, "--timeout=1m"));
        return program == Program.DEPLOY ? deploy(command) : helm(Helm.valueOf(program.name()), command);
    }

    private ProgramResult helm(Helm helm, List<String> arguments) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(helm.binary().toString()).redirectErrorStream(true);
        builder.command().addAll(arguments);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new ProgramResult(process.waitFor(), output);
    }

    private ProgramResult deploy(List<String> arguments) {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Host.Outlet outlet = new Host.Outlet(new PrintStream(output, true, UTF_8), false);
        Host host = new Host(
                renderer,
                environment,
                InputStream.nullInputStream(),
                outlet,
                outlet,
                Clock.systemUTC(),
                LockTiming.STANDARD,
                transport -> transport);
        return new ProgramResult(new Cli(host).run(arguments), output.toString(UTF_8));
    }
}
