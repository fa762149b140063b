package deploy.prune;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.plan.Declared;
import deploy.policy.Policy;
import deploy.policy.PolicyFile;
import deploy.policy.Tolerance;
import deploy.release.Leftovers;
import java.util.List;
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
            ExternalSecret/a                               | ExternalSecret/b                               | AFTER_SUCCESS
            """)
    void whatTheOldPodsNeedGoesLastUnlessItsPlaceIsWanted(String old, String next, PruneTiming timing) {
        Removal removal = new Removal(
                Removal.Purpose.PRUNE,
                List.of(),
                List.of(Declared.object(next)),
                List.of(),
                List.of(),
                Leftovers.NONE,
                new Policy(Tolerance.DEFAULT, Policy.Switches.OFF, PolicyFile.NONE));

        assertThat(PruneTiming.of(Declared.object(old), removal)).isEqualTo(timing);
    }
}
