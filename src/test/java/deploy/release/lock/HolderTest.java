package deploy.release.lock;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.release.RunInfo;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HolderTest {
    private static String name(Map<String, String> environment) {
        return Holder.name(RunInfo.in(environment), environment.getOrDefault("HOSTNAME", ""));
    }

    @Test
    void aJobIsNamedByWhoStartedItAndItsLink() {
        assertThat(name(Map.of(
                        "USER", "runner",
                        "HOSTNAME", "build-7",
                        "GITHUB_ACTOR", "ana",
                        "GITHUB_SERVER_URL", "https://example.com",
                        "GITHUB_REPOSITORY", "acme/shop",
                        "GITHUB_RUN_ID", "42")))
                .startsWith("ana on build-7, job https://example.com/acme/shop/actions/runs/42 [pid ");
    }

    @Test
    void aLinkLosesItsCredentialsAndHalfALinkIsNone() {
        assertThat(name(Map.of("GITHUB_RUN_ID", "42", "BUILD_URL", "https://ci:s3cret@example.com/job/$1")))
                .contains(", job https://example.com/job/$1 ");
    }

    @Test
    void twoRunsOfOneProcessDiffer() {
        assertThat(name(Map.of())).doesNotContain("job").isNotEqualTo(name(Map.of()));
    }
}
