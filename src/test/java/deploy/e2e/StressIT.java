package deploy.e2e;

import static deploy.e2e.Manifests.configMap;
import static deploy.e2e.Scenario.RELEASE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What would otherwise fill the memory, or be tried until the timeout. */
class StressIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void aHugeLogSaysWhatItSkipsAndEndsWithItsLastLine() throws Exception {
        String script =
                "sleep 2; yes some words of a migration that go on and on and on | head -c 8000000; echo; echo the very end";

        Run run = t.upgrade(t.chart(Manifests.hookJob("chatty", "pre-install", script)))
                .succeeds();

        assertThat(run.stderr().lines().count()).isLessThan(100_000);
        assertThat(run.stderr().substring(run.stderr().length() - 3000))
                .containsSubsequence("Skipped the log of Pod/chatty", "| the very end");
    }

    @Test
    void aFullHeapEndsTheRunWithItsReportAndTheNextRunGoesOn() throws Exception {
        Path home = Scenario.LAUNCHER.getParent().getParent();
        Path small = Files.createDirectories(t.folder().resolve("small/bin")).resolve("deploy");
        Files.createSymbolicLink(t.folder().resolve("small/runtime"), home.resolve("runtime"));
        Files.writeString(small, Files.readString(Scenario.LAUNCHER).replace("-XX:MaxRAMPercentage=60", "-Xmx24m"));
        Chart large = t.chart(
                "{{ range until 30 }}\n---\n" + configMap("c{{ . }}", "{{ repeat 500000 `x` }}") + "\n{{ end }}");
        Path report = t.folder().resolve("report.json");

        t.command("sh", small, "install", RELEASE, large, "-n", t.namespace(), "--report", report)
                .start()
                .exits(1)
                .says("out of memory", "Give the job more memory");

        assertThat(report).content().contains("out of memory");
        t.upgrade(t.chart(configMap("settings", "1"))).succeeds();
    }
}
