package deploy.fake;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitSeedTest {
    @Test
    void outsideACheckoutTheSeedIsFixed(@TempDir Path folder) {
        assertThat(CommitSeed.ofCheckout(folder.resolve("missing"))).isOne();
    }

    @Test
    void thePropertyOverridesTheCommit() {
        System.setProperty("CommitSeedTest.seed", "42");

        assertThat(CommitSeed.get("CommitSeedTest.seed")).isEqualTo(42);
    }
}
