package deploy.fake;

import static deploy.fake.ChartObjects.configMap;
import static deploy.fake.ChartObjects.deployment;
import static deploy.fake.ChartObjects.hook;
import static deploy.fake.ChartObjects.job;
import static deploy.fake.ChartObjects.reading;
import static deploy.fake.ChartObjects.secret;
import static deploy.fake.ChartObjects.service;
import static deploy.fake.ChartObjects.statefulSet;

import deploy.kube.config.HttpsFront;
import deploy.util.Json;
import deploy.util.StopSignal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the linked program through a release's life, and lists the classes that each run loads, for src/assembly/link:
 * {@code TrainingRuns INSTALL_FOLDER WORK_FOLDER}. A run that goes wrong fails the build.
 */
public final class TrainingRuns {
    private static final String HELM = """
            #!/bin/sh
            case $1 in
            version) echo v4.2.0 ;;
            install | upgrade) cat "${0%/*}/release.json" ;;
            esac
            """;

    private final FakeCluster cluster = new FakeCluster();
    private final Path home;
    private final Path work;
    private int runs;

    private TrainingRuns(Path home, Path work) {
        this.home = home;
        this.work = work;
    }

    public static void main(String[] arguments) {
        try {
            new TrainingRuns(
                            Path.of(arguments[0]).toAbsolutePath(),
                            Path.of(arguments[1]).toAbsolutePath())
                    .train();
        } catch (Exception e) {
            System.err.println("The training runs failed: " + e);
            System.exit(1);
        }
        // The server's threads would keep the process alive.
        System.exit(0);
    }

    private void train() throws Exception {
        Files.setPosixFilePermissions(
                Files.writeString(work.resolve("helm"), HELM), PosixFilePermissions.fromString("rwx------"));
        try (cluster) {
            run("RSA", "v1", 0, "upgrade", "--install", "r", "repo/chart", "--create-namespace", "--wait");
            run("EC", "v1", 0, "upgrade", "--install", "r", "repo/chart", "--wait", "--report=report.json");
            run("RSA", "v2", 0, "upgrade", "r", "repo/chart", "--diff", "--atomic");
            run("RSA", "broken", 1, "upgrade", "r", "repo/chart", "--atomic", "--debug");
            run("EC", "v3", 0, "plan", "r", "repo/chart", "--out=saved");
            run("EC", "", 0, "apply", "saved");
            run("EC", "", 0, "rollback", "r");
            cluster.edit("ConfigMap/settings", "kubectl-edit", "data: {value: edited}");
            run("EC", "", 0, "drift", "-A");
            run("EC", "", 0, "revisions", "r");
            run("RSA", "", 0, "uninstall", "r");
        }
    }

    private void run(String keys, String image, int exitCode, String... words) throws Exception {
        render(image);
        try (HttpsFront front = new HttpsFront(keys, request -> cluster.server.handle(cluster.server.parse(request)))) {
            List<String> command = new ArrayList<>(List.of(
                    home.resolve("runtime/bin/java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-XX:DumpLoadedClassList=" + ++runs + ".classlist",
                    "-Ddeploy.helm=" + work.resolve("helm"),
                    "--module=deploy/deploy.cli.Main"));
            command.addAll(List.of(words));
            Path log = work.resolve(runs + ".log");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(work.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment().keySet().retainAll(List.of("PATH"));
            builder.environment().put("DEPLOY_STABLE_FOR", "0s");
            builder.environment().put("DEPLOY_PLAN_KEY", "only for the training runs");
            builder.environment()
                    .put(
                            "KUBECONFIG",
                            Files.writeString(work.resolve("kubeconfig"), front.kubeconfig(FakeCluster.NAMESPACE))
                                    .toString());
            boolean expected = builder.start().waitFor() == exitCode;
            if (!expected || Files.readString(log).contains("java.lang.")) {
                throw new IllegalStateException(String.join(" ", words) + "\n" + Files.readString(log));
            }
        }
    }

    private void render(String image) throws IOException {
        FakeChart chart = FakeChart.chart(
                reading("login", "password", deployment("web", image)),
                statefulSet("db", "v1"),
                service("web", 80),
                configMap("settings", image),
                configMap("for-" + image, "1"),
                secret("login", "open sesame"),
                hook("pre-upgrade", job("migrate", "v1")));
        int latest = cluster.history().size();
        byte[] records = Json.bytes(latest == 0 ? Json.array() : Json.array().add(cluster.record(latest)));
        List<String> arguments =
                List.of("upgrade", "--output=json", "--namespace=" + FakeCluster.NAMESPACE, "r", "chart");
        Files.writeString(
                work.resolve("release.json"),
                new FakeHelm(chart)
                        .run(arguments, records, Map.of(), new StopSignal())
                        .stdout());
    }
}
