package deploy.prune;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.plan.Declared;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PruneTimingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment/a                                   | Deployment/b                                   | BEFORE_WAIT
            Ingress/a                                      | Ingress/b                                      | BEFORE_WAIT
            Secret/a                                       | Secret/b                                       | AFTER_SUCCESS
            PersistentVolumeClaim/a                        | Deployment/b                                   | AFTER_SUCCESS
            Service/a spec: {clusterIP: None}              | Service/b spec: {clusterIP: None}              | AFTER_SUCCESS
            Service/a spec: {ports: [{nodePort: 30001}]}   | Service/b spec: {ports: [{nodePort: 30002}]}   | AFTER_SUCCESS
            Service/a spec: {ports: [{nodePort: 30001}]}   | Service/b spec: {ports: [{nodePort: 30001}]}   | BEFORE_APPLY
            Service/a spec: {clusterIP: 10.0.0.9}          | Service/b spec: {clusterIP: 10.0.0.9}          | BEFORE_APPLY
            Secret/tls                                     | Certificate/web spec: {secretName: tls}        | BEFORE_APPLY
            ExternalSecret/a                               | ExternalSecret/b                               | AFTER_SUCCESS
            StatefulSet/a spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}} | Deployment/a | AFTER_SUCCESS
            """)
    void whatTheOldPodsNeedGoesLastUnlessItsPlaceIsWanted(String old, String next, PruneTiming timing) {
        assertThat(PruneTiming.of(Declared.stale(old), List.of(Declared.created(next))))
                .isEqualTo(timing);
    }
}
