package deploy.graph;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.Manifest;
import org.junit.jupiter.api.Test;

class RouteTest {
    @Test
    void aRuleIsTheSameWhateverTheOrderOfItsKeys() {
        Route live = route("old", "{type: PathPrefix, value: /}");
        Route next = route("new", "{value: /, type: PathPrefix}");

        assertThat(live.backendsInPlaceOf(next.backends().get(0), next)).isEqualTo(live.backends());
    }

    private static Route route(String service, String path) {
        return new Route(Manifest.objects("""
                apiVersion: gateway.networking.k8s.io/v1
                kind: HTTPRoute
                metadata: {name: web, namespace: shop}
                spec: {rules: [{matches: [{path: %s}], backendRefs: [{name: %s, port: 80}]}]}
                """.formatted(path, service)).get(0));
    }
}
