package deploy.track;

import static deploy.track.Kubelet.crashed;
import static deploy.track.Kubelet.ready;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.readiness.TrackedResource.Origin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone else writes to a pod template during the wait. */
class TemplateEditsTest {
    private static final String OURS = "image: 'app:2', env: [{name: MODE, value: new}]";

    private final Timeline t = new Timeline();
    private final App web = App.named("web");
    private final TestObject before = with(web.available(1), "image: 'app:1', env: [{name: MODE, value: old}]");
    private final TestObject applied =
            with(web.available(1), OURS).generation(2).observed();

    @Test
    void aValueThatTheChartNeverDeclaredIsFollowedInSilence() {
        String reloaded = "image: 'app:2', env: [{name: MODE, value: new}, {name: HASH, value: %s}]";
        t.given(before).declare(applied).apply(Origin.CHANGED, with(applied, reloaded.formatted("a")));
        assertThat(edit(applied, reloaded.formatted("b"))
                        .passes()
                        .finding()
                        .remarks()
                        .warning())
                .isEmpty();
    }

    @Test
    void thePodsThatResultAreJudged() {
        upgrade(applied);
        edit(applied, "image: 'app:2', env: [{name: MODE, value: third}]").warns("containers[main].env[MODE].value");
        t.show(crashed(web.pod(), 4)).fails("code 3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "image: 'app:1', env: [{name: MODE, value: new}]",
                "image: 'app:2', env: [{name: MODE, value: old}]"
            })
    void aRevertFails(String container) {
        upgrade(applied);
        edit(applied, container).fails("replaced by someone else");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirror.example.com/app:2", "app:2@sha256:ab", "app@sha256:ab"})
    void theSameImageByAnotherNameIsFollowed(String image) {
        upgrade(applied);
        edit(applied, OURS.replace("app:2", image)).warns(image);
    }

    @ParameterizedTest
    @ValueSource(strings = {"image.openshift.io/triggers", "keel.sh/policy"})
    void anUpdaterThatTheChartInvitedMaySetAnyImage(String annotation) {
        TestObject inviting = applied.metadata("annotations: {" + annotation + ": any}");
        upgrade(inviting);
        edit(inviting, OURS.replace("app:2", "app:1")).passes();
    }

    @Test
    void undoingARestartForNewSettingsFails() {
        String annotated = "template: {metadata: {annotations: {checksum/config: %s}}}";
        t.given(applied.generation(1).spec(annotated.formatted("old")))
                .apply(Origin.CHANGED, applied.spec(annotated.formatted("new")));
        edit(applied.spec(annotated.formatted("old")), OURS).fails("checksum/config");
    }

    @Test
    void anIgnoredFieldMayBeReverted() {
        t.policy("ignoreFields: [spec.template.spec.containers]");
        upgrade(applied);
        edit(applied, OURS.replace("app:2", "app:1")).passes();
    }

    @Test
    void aRightSizerMayPutItsAmountsBack() {
        String sized = OURS + ", resources: {requests: {cpu: %s}}";
        t.given(with(before, sized.formatted(1))).apply(Origin.CHANGED, with(applied, sized.formatted(2)));
        edit(applied, sized.formatted(1)).passes();
    }

    private void upgrade(TestObject to) {
        t.given(before).apply(Origin.CHANGED, to);
    }

    private Timeline edit(TestObject deployment, String container) {
        return t.show(
                with(deployment, container).generation(3).observed(),
                with(web.replicaSet(), container),
                ready(web.pod()));
    }

    private static TestObject with(TestObject workload, String container) {
        return workload.spec("template: {spec: {containers: [{name: main, " + container + "}]}}");
    }
}
