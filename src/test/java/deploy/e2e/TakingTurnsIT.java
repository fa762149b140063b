package deploy.e2e;

import static deploy.e2e.Manifests.deployment;
import static deploy.e2e.Scenario.RELEASE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import deploy.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Helm and deploy on one release, through the places where a patch and an apply differ. */
class TakingTurnsIT {
    /** With old=true, a field of every sort that is hard to remove. */
    private static final String TRAPS = """
            {{- $old := .Values.old }}
            apiVersion: v1
            kind: Secret
            metadata: {name: login}
            stringData: {user: u {{ if $old }}, password: p {{ end }} }
            ---
            apiVersion: v1
            kind: Service
            metadata: {name: web}
            spec: {type: {{ ternary "NodePort" "ClusterIP" $old }}, clusterIP: "", ports: [{port: 80}]}
            ---
            apiVersion: policy/v1
            kind: PodDisruptionBudget
            metadata: {name: web}
            spec: { {{ ternary "minAvailable" "maxUnavailable" $old }}: 1, selector: {matchLabels: {app: web}} }
            ---
            apiVersion: GROUP/v1
            kind: Widget
            metadata: {name: one}
            spec: {issuer: { {{ if $old }} url: x {{ end }} } {{ if $old }}, size: 1 {{ end }} }
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              replicas: 0
              {{ if not $old }}strategy: {type: Recreate}{{ end }}
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec:
                  {{ if $old }}serviceAccountName: special{{ end }}
                  securityContext: { {{ if $old }} runAsUser: 1 {{ end }} }
                  containers:
                    - name: main
                      image: none
                      env: [{name: KEPT, value: k} {{ if $old }}, {name: DROPPED, value: d} {{ end }}]
                      readinessProbe: { {{ ternary "httpGet" "tcpSocket" $old }}: {port: 80} }
            ---
            apiVersion: apps/v1
            kind: StatefulSet
            metadata: {name: db}
            spec:
              replicas: 0
              updateStrategy: {type: RollingUpdate, rollingUpdate: {}}
              selector: {matchLabels: {app: db}}
              template: {metadata: {labels: {app: db}}, spec: {containers: [{name: main, image: none}]}}
            """;

    private static final String WIDGET = "{type: object, properties: {spec: {type: object, properties: {"
            + "size: {type: integer}, issuer: {type: object, properties: {url: {type: string}}},"
            + " free: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}}";

    private static final String IDLE = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: %1$s}
            spec:
              replicas: 0
              selector: {matchLabels: {app: %1$s}}
              template: {metadata: {labels: {app: %1$s}}, spec: {containers: [{name: main, image: "{{ .Values.image }}", %2$s}]}}
            """;

    @RegisterExtension
    final Scenario t = new Scenario();

    @ParameterizedTest
    @EnumSource
    void whatHelmWroteIsReallyRemovedAndHelmCanGoOn(Helm helm) throws Exception {
        t.assumeKubernetes(25, "a chart that only the server validates");
        Chart chart = t.chart(TRAPS.replace("GROUP", defineWidgets()));
        t.helm(helm, "install", RELEASE, chart, "--set=old=true").succeeds();

        t.upgrade(chart, "--set=old=false", "--wait=false").succeeds();

        JsonNode web = t.get("deployment/web").path("spec");
        assertThat(web.path("strategy")).isEqualTo(yaml("{type: Recreate}"));
        assertThat(web.at("/template/spec").propertyNames()).doesNotContain("serviceAccount", "serviceAccountName");
        assertThat(web.at("/template/spec/containers/0/env")).isEqualTo(yaml("[{name: KEPT, value: k}]"));
        assertThat(web.at("/template/spec/containers/0/readinessProbe").propertyNames())
                .contains("tcpSocket")
                .doesNotContain("httpGet");
        assertThat(t.get("secret/login").path("data").propertyNames()).containsOnly("user");
        assertThat(t.get("service/web").at("/spec/ports/0").has("nodePort")).isFalse();
        assertThat(t.get("pdb/web").path("spec").has("minAvailable")).isFalse();
        assertThat(widget()).isEqualTo(yaml("{issuer: {}}"));
        t.deploy("plan", RELEASE, chart, "--set=old=false", "--detailed-exitcode")
                .succeeds();

        t.helm(helm, "upgrade", RELEASE, chart, "--set=old=true").succeeds();
        assertThat(widget()).isEqualTo(yaml("{issuer: {url: x}, size: 1}"));
        t.deploy("rollback", RELEASE, 2, "--wait=false").succeeds();
        assertThat(t.get("deployment/web").path("spec")).isEqualTo(web);
        assertThat(widget()).isEqualTo(yaml("{issuer: {}}"));
    }

    @ParameterizedTest
    @EnumSource
    void anAutoscalerTakesOverWithoutAPodBeingStopped(Helm helm) throws Exception {
        String web = deployment("web", "1");
        t.helm(helm, "install", RELEASE, t.chart(web.replaceFirst("spec:\n", "spec:\n  replicas: 2\n")))
                .succeeds();
        t.until("both pods serve", () -> t.serving("app=web").size() == 2);
        List<String> pods = podNames();

        t.upgrade(t.chart(web, """
                apiVersion: autoscaling/v1
                kind: HorizontalPodAutoscaler
                metadata: {name: web}
                spec: {minReplicas: 1, maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
                """)).succeeds();

        assertThat(Json.number(t.get("deployment/web"), "/spec/replicas", 0)).isEqualTo(2);
        assertThat(podNames()).isEqualTo(pods);
    }

    @Test
    void slipsThatHelm3AcceptsKeepTheirMeaning() throws Exception {
        t.assumeKubernetes(25, "a chart that only the server validates");
        String variables = "unknown: 1, env: [{name: PATH, value: /a}, {name: PATH, value: '$(PATH):/b'}]";
        String ports = "ports: [{name: http, containerPort: 80}, {name: metrics, containerPort: 80}]";
        String nulls = "apiVersion: %s/v1\nkind: Widget\nmetadata: {name: one}\nspec: {size: null, free: {a: null}}"
                .formatted(defineWidgets());
        Chart chart = t.chart(IDLE.formatted("variables", variables), IDLE.formatted("ports", ports), nulls);
        t.helm(Helm.HELM3, "install", RELEASE, chart, "--set=image=first").succeeds();
        JsonNode byHelm = widget();

        t.upgrade(chart, "--set=image=second", "--wait=false").succeeds().says("unknown field");
        expectSlipsKept(byHelm);
        t.deploy("plan", RELEASE, chart, "--detailed-exitcode").succeeds();

        t.deploy("uninstall", RELEASE, "--wait").succeeds();
        t.upgrade(chart, "--set=image=second", "--wait=false").succeeds();
        expectSlipsKept(byHelm);

        String onePort = "ports: [{name: http, containerPort: 80}]";
        t.upgrade(t.chart(IDLE.formatted("ports", onePort)), "--wait=false").succeeds();
        assertThat(container("ports").path("ports"))
                .isEqualTo(yaml("[{name: http, containerPort: 80, protocol: TCP}]"));
    }

    private void expectSlipsKept(JsonNode widgetByHelm) throws Exception {
        assertThat(container("variables").path("env"))
                .isEqualTo(yaml("[{name: PATH, value: /a}, {name: PATH, value: '$(PATH):/b'}]"));
        JsonNode twins = container("ports");
        assertThat(Json.text(twins, "/image")).isEqualTo("second");
        assertThat(Json.items(twins, "/ports"))
                .map(port -> Json.text(port, "/name"))
                .containsExactly("http", "metrics");
        assertThat(widget()).isEqualTo(widgetByHelm);
    }

    /** Returns their group. */
    private String defineWidgets() throws Exception {
        t.create(CustomKind.define(t, "Widget", WIDGET));
        String group = CustomKind.group(t);
        t.until(
                "widgets are served",
                () -> t.command("kubectl", "get", "widgets." + group).start().finish() == 0);
        return group;
    }

    private JsonNode widget() throws Exception {
        return t.get("widgets." + CustomKind.group(t) + "/one").path("spec");
    }

    private JsonNode container(String deployment) throws Exception {
        return t.get("deployment/" + deployment).at("/spec/template/spec/containers/0");
    }

    private List<String> podNames() throws Exception {
        return t.list("pods", "app=web").stream()
                .map(pod -> Json.text(pod, "/metadata/name"))
                .toList();
    }

    private static JsonNode yaml(String text) {
        return Yaml.read(text.getBytes(UTF_8), "expected");
    }
}
