package deploy.kube;

import static deploy.kube.MockCluster.ok;
import static deploy.kube.MockCluster.status;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import io.fabric8.mockwebserver.http.MockResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InformerTest {
    @RegisterExtension
    final MockCluster server = new MockCluster();

    private final AtomicInteger observerFailures = new AtomicInteger();
    private Informer informer;
    private Informer.Filter filter = (object, fromList) -> true;

    @AfterEach
    void close() {
        informer.close();
    }

    @Test
    void aWatchCutInTheMiddleOfALineResumesFromTheLastWholeEvent() {
        start(
                List.of(list(1, "a")),
                List.of(ok(event("ADDED", "b", 2) + "{\"type\":\"ADD"), ok(event("DELETED", "a", 3)), ok("")));

        until(() -> names().equals(List.of("b")));
        assertThat(server.requests.subList(1, 3))
                .satisfiesExactly(
                        first -> assertThat(first).endsWith("resourceVersion=1"),
                        second -> assertThat(second).endsWith("resourceVersion=2"));
    }

    @Test
    void anExpiredWatchIsFollowedByANewListThatShowsWhatWent() {
        String gone = "{\"type\":\"ERROR\",\"object\":{\"code\":410,\"message\":\"too old resource version\"}}\n";
        start(List.of(list(1, "a"), list(9, "b")), List.of(ok(gone), ok("")));

        until(() -> names().equals(List.of("b")));
        assertThat(informer.lastSeen("a")).isPresent();
    }

    @Test
    void withoutTheRightToWatchItListsAgainAndAgain() {
        start(List.of(list(1, "a"), list(2, "a", "b")), List.of(status(403, "cannot watch")));

        until(() -> names().size() == 2 && informer.state() == Informer.State.CURRENT);
        assertThat(informer.lastError()).isEmpty();
    }

    @Test
    void withoutTheRightToListItSaysSo() {
        start(List.of(status(403, "cannot list")), List.of(ok("")));

        until(() -> informer.state() == Informer.State.FORBIDDEN);
        assertThat(names()).isEmpty();
    }

    @Test
    void whileTheServerIsDownItIsBehindAndSaysWhy() {
        start(List.of(list(1, "a"), status(503, "down")), List.of(ok(""), status(503, "down")));

        until(() -> informer.lastError().equals("down"));
        assertThat(informer.state()).isEqualTo(Informer.State.STALE);
    }

    @Test
    void anUnexpectedExceptionMarksTheCacheStale() {
        start(List.of(list(1, "a"), list(2, "a", "bug")), List.of(ok(event("ADDED", "bug", 2))));

        until(() -> informer.lastError().contains("a bug"));
        assertThat(informer.state()).isEqualTo(Informer.State.STALE);
    }

    @Test
    void anUnexpectedExceptionIsFollowedByANewList() {
        start(List.of(list(1, "a"), list(3, "c")), List.of(ok(event("ADDED", "bug", 2)), ok("")));

        until(() -> names().equals(List.of("c")) && informer.state() == Informer.State.CURRENT);
        assertThat(observerFailures).hasValue(1);
    }

    @Test
    void anObjectThatTheFilterNoLongerWantsIsStillSeenToGo() {
        filter = (object, fromList) -> fromList || object.name().equals("b");
        start(List.of(list(1, "a")), List.of(ok(event("DELETED", "a", 2) + event("ADDED", "b", 3)), ok("")));

        until(() -> names().contains("b"));
        assertThat(names()).containsExactly("b");
    }

    @Test
    void anErrorThatIsOverDoesNotExplainALaterList() {
        start(List.of(status(503, "down"), list(1, "a")), List.of(status(403, "cannot watch")));
        until(() -> informer.state() == Informer.State.CURRENT);

        informer.listAgain();

        assertThat(informer.lastError()).isEmpty();
    }

    /** The last answer of each kind is repeated. */
    private void start(List<MockResponse> lists, List<MockResponse> watches) {
        AtomicInteger listed = new AtomicInteger();
        AtomicInteger watched = new AtomicInteger();
        server.answer(request -> request.getPath().contains("watch=true")
                ? watches.get(Math.min(watched.getAndIncrement(), watches.size() - 1))
                : lists.get(Math.min(listed.getAndIncrement(), lists.size() - 1)));
        KubeClient cluster = server.context(Duration.ofMinutes(1)).cluster();
        informer = Informer.start(cluster, ApiResource.PODS, "shop", Selector.ALL, filter, new Informer.Observer() {
            @Override
            public void saw(KubeObject object, boolean before) {
                if (object.name().equals("bug")) {
                    observerFailures.incrementAndGet();
                    throw new IllegalStateException("a bug");
                }
            }

            @Override
            public void changed() {}
        });
    }

    private void until(BooleanSupplier holds) {
        server.context(Duration.ofMinutes(1)).await("the informer", holds);
    }

    private List<String> names() {
        return informer.all().stream().map(KubeObject::name).toList();
    }

    private static MockResponse list(int version, String... names) {
        String items = Stream.of(names).map(name -> pod(name, version)).collect(Collectors.joining(","));
        return ok("{\"metadata\":{\"resourceVersion\":\"%d\"},\"items\":[%s]}".formatted(version, items));
    }

    private static String event(String type, String name, int version) {
        return "{\"type\":\"%s\",\"object\":%s}\n".formatted(type, pod(name, version));
    }

    private static String pod(String name, int version) {
        return "{\"metadata\":{\"name\":\"%1$s\",\"uid\":\"%1$s\",\"resourceVersion\":\"%2$d\"}}"
                .formatted(name, version);
    }
}
