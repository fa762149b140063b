package deploy.track;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.readiness.Need;
import deploy.report.Events;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class LookupCacheTest {
    private static final Need.Get LOGIN = new Need.Get(ApiResource.SECRETS, "ns", "login");

    private final AtomicBoolean broken = new AtomicBoolean();
    private final RunContext context = StubApi.context(
            path -> {
                if (broken.get()) {
                    throw new IllegalStateException("unexpected");
                }
                return StubApi.body("{\"kind\": \"Secret\", \"metadata\": {\"name\": \"login\"}}");
            },
            new Events(List.of()));
    private final LookupCache lookups = new LookupCache(context, () -> {});

    @Test
    void anUnexpectedExceptionDropsTheEarlierResultUntilAReadSucceeds() {
        context.await("the first result", () -> lookups.refresh(LOGIN).known());
        broken.set(true);
        context.await("the result to be dropped", () -> !lookups.refresh(LOGIN).known());
        broken.set(false);
        context.await("a new result", () -> lookups.refresh(LOGIN).known());
        assertThat(lookups.results().get(LOGIN).object()).isPresent();
    }

    @Test
    void whatWasReadBeforeAnApplyIsDropped() {
        context.await("the first result", () -> lookups.refresh(LOGIN).known());
        lookups.invalidate(TestObject.of("v1", "Secret", "login").object());
        assertThat(lookups.refresh(LOGIN).known()).isFalse();
    }
}
