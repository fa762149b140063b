package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Puts what {@code kubectl get -o yaml} saved from a real cluster into a fake one, with the same UIDs. */
public final class SavedNamespace {
    private SavedNamespace() {}

    public static void restore(FakeCluster cluster, String resource) throws IOException {
        try (InputStream in = Objects.requireNonNull(SavedNamespace.class.getResourceAsStream(resource), resource)) {
            String list = new String(in.readAllBytes(), UTF_8);
            cluster.server.change(() -> Json.items(ChartObjects.parse(list), "/items")
                    .forEach(item -> cluster.server.store.put(KubeObject.of(item))));
        }
    }
}
