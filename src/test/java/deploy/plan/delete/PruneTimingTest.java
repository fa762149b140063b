package deploy.plan.delete;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Declared;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.policy.Tolerance;
import deploy.release.RetainedObjects;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PruneTimingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pod/a spec: {}                                 | Pod/b spec: {}                                 | AFTER_SUCCESS
            Pod/a spec: {c: [{hostPort: 80}]}              | Pod/b spec: {c: [{hostPort: 80}]}              | BEFORE_WAIT
            Pod/a spec: {c: [{hostPort: 80}]}              | Pod/b spec: {c: [{hostPort: 81}]}              | AFTER_SUCCESS
            Pod/a spec: {volumes: [{claimName: x}]}        | Pod/b spec: {volumes: [{claimName: x}]}        | BEFORE_WAIT
            Pod/a spec: {volumes: [{claimName: x}]}        | Pod/b spec: {volumes: [{claimName: z}]}        | AFTER_SUCCESS
            Pod/a spec: {strategy: {type: Recreate}}       | Pod/b spec: {}                                 | BEFORE_WAIT
            Ingress/a                                      | Ingress/b                                      | BEFORE_WAIT
            Secret/a                                       | Secret/b                                       | AFTER_SUCCESS
            PersistentVolumeClaim/a                        | Deployment/b                                   | AFTER_SUCCESS
            Service/a spec: {clusterIP: None}              | Service/b spec: {clusterIP: None}              | AFTER_SUCCESS
            Service/a spec: {ports: [{nodePort: 30001}]}   | Service/b spec: {ports: [{nodePort: 30002}]}   | AFTER_SUCCESS
            Service/a spec: {ports: [{nodePort: 30001}]}   | Service/b spec: {ports: [{nodePort: 30001}]}   | BEFORE_APPLY
            Service/a spec: {clusterIP: 10.0.0.9}          | Service/b spec: {clusterIP: 10.0.0.9}          | BEFORE_APPLY
            Secret/tls                                     | Certificate/web spec: {secretName: tls}        | BEFORE_APPLY
            Secret/a                                       | ExternalSecret/a spec: {target: {creationPolicy: Merge}} | AFTER_SUCCESS
            Pod/web-0 spec: {}                             | StatefulSet/web                                | BEFORE_APPLY
            Pod/web-1 spec: {}                             | StatefulSet/web                                | AFTER_SUCCESS
            ConfigMap/a                                    | Pod/b spec: {configMapRef: {name: a, optional: true}} | BEFORE_APPLY
            ExternalSecret/a                               | ExternalSecret/b                               | AFTER_SUCCESS
            """)
    void whatTheOldPodsNeedGoesLastUnlessItsPlaceIsWanted(String old, String next, PruneTiming timing) {
        assertThat(PruneTiming.of(Declared.object(old), removal(List.of(), next)))
                .isEqualTo(timing);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Ingress/a spec: {rules: [{host: x, http: {paths: [{path: /, name: old}]}}]} | Ingress/b spec: {rules: [{host: x, http: {paths: [{path: /v2}]}}]} | AFTER_SUCCESS
            Ingress/a spec: {rules: [{host: x, http: {paths: [{path: /, name: old}]}}]} | Ingress/b spec: {rules: [{host: x, http: {paths: [{path: /}]}}]}   | BEFORE_WAIT
            Ingress/a spec: {defaultBackend: {service: {name: other}}}  | Service/other                                  | BEFORE_WAIT
            HTTPRoute/a spec: {hostnames: [x], to: [{name: old}]}       | HTTPRoute/b spec: {hostnames: [z]}             | AFTER_SUCCESS
            HTTPRoute/a spec: {hostnames: [x], to: [{name: old}]}       | HTTPRoute/b spec: {hostnames: [x]}             | BEFORE_WAIT
            NetworkPolicy/a spec: {podSelector: {matchLabels: {app: old}}} | Pod/b spec: {}                              | AFTER_SUCCESS
            NetworkPolicy/a spec: {podSelector: {}}                     | Pod/b spec: {}                                 | BEFORE_WAIT
            NetworkPolicy/a spec: {podSelector: {}}                     | Pod/b spec: {}; NetworkPolicy/b spec: {podSelector: {}} | AFTER_SUCCESS
            NetworkPolicy/a spec: {podSelector: {}, policyTypes: [Egress]} | Pod/b spec: {}; NetworkPolicy/b spec: {podSelector: {}} | BEFORE_WAIT
            PodDisruptionBudget/a spec: {selector: {matchExpressions: [{key: app, operator: In, values: [old]}]}} | Pod/b spec: {} | AFTER_SUCCESS
            PodDisruptionBudget/a spec: {selector: {}}                  | Pod/b spec: {}                                 | BEFORE_WAIT
            ScaledObject/a spec: {scaleTargetRef: {name: old}}          | Pod/b spec: {}                                 | AFTER_SUCCESS
            HorizontalPodAutoscaler/a spec: {scaleTargetRef: {kind: StatefulSet, name: old}} | StatefulSet/old           | BEFORE_WAIT
            ResourceQuota/a                                             | Pod/b spec: {}                                 | BEFORE_WAIT
            ValidatingWebhookConfiguration/a webhooks: [{service: {name: old}}] | Pod/b spec: {}                         | BEFORE_WAIT
            """)
    void whatServesTheOldPodsGoesWithThemUnlessItIsInTheWay(String old, String next, PruneTiming timing) {
        List<String> leaving =
                List.of("Service/old", "Deployment/old spec: {template: {metadata: {labels: {app: old}}, spec: {}}}");

        assertThat(PruneTiming.of(Declared.object(old), removal(leaving, next))).isEqualTo(timing);
    }

    private static Removal removal(List<String> leaving, String staying) {
        return new Removal(
                Removal.Purpose.PRUNE,
                leaving.stream()
                        .map(Declared::created)
                        .map(change -> new PruneCandidate(change.resource(), change.desired()))
                        .toList(),
                Stream.of(staying.split("; ")).map(Declared::object).toList(),
                List.of(),
                List.of(),
                RetainedObjects.NONE,
                new NoPast(Set.of()),
                new Policy(Tolerance.DEFAULT, Policy.Switches.OFF, PolicyFile.NONE));
    }

    private record NoPast(Set<ObjectId> lastGoodObjects) implements Removal.Past {
        @Override
        public boolean hadAsHook(KubeObject live) {
            return false;
        }

        @Override
        public boolean onlyFailedWith(ObjectId id) {
            return false;
        }
    }
}
