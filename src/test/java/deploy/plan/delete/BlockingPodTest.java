package deploy.plan.delete;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.plan.Declared;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockingPodTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # update strategy                   | pod  | pods on the old revision | deleted
            {rollingUpdate: {partition: 0}}     | db-0 | 3                        | true
            {rollingUpdate: {partition: 1}}     | db-0 | 3                        | false
            {type: RollingUpdate}               | db-0 | 3                        | false
            {type: RollingUpdate}               | db-2 | 3                        | true
            {type: RollingUpdate}               | db-0 | 1                        | true
            {type: OnDelete}                    | db-0 | 1                        | false
            """)
    void aPodIsDeletedOnlyIfItWouldComeBackOnAnotherRevision(
            String strategy, String name, int current, boolean deleted) {
        KubeObject statefulSet = Declared.object(
                "StatefulSet/db spec: {updateStrategy: %s}, status: {currentRevision: old, updateRevision: new, currentReplicas: %d}"
                        .formatted(strategy, current));
        KubeObject pod = Declared.object("Pod/" + name + " spec: {}")
                .edit(json -> json.withObject("/metadata/labels").put("controller-revision-hash", "old"));

        assertThat(StatefulSetPods.objection(pod, statefulSet, true).isEmpty()).isEqualTo(deleted);
    }
}
