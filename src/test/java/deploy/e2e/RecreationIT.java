package deploy.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replacing an object rests on what the real server checks, and on what it does not. */
class RecreationIT {
    @RegisterExtension
    final Scenario t = new Scenario();

    @Test
    void aServiceIsNotDeletedForAnAddressThatAnotherHolds() throws Exception {
        String service =
                "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: '%s', ports: [{port: 80}]}}";
        t.upgrade(t.chart(service.formatted(""))).succeeds();
        t.kubectl("create", "service", "clusterip", "other", "--tcp=80");
        String uid = Json.text(t.get("service/web"), "/metadata/uid");

        t.upgrade(
                        t.chart(service.formatted(Json.text(t.get("service/other"), "/spec/clusterIP"))),
                        "--recreate-on-immutable")
                .fails()
                .says("already allocated");

        assertThat(Json.text(t.get("service/web"), "/metadata/uid")).isEqualTo(uid);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStatefulSetsDiskGrowsIfItsClassAllows(boolean allowed) throws Exception {
        t.deleteAfterwards("storageclass/" + t.namespace());
        t.deleteAfterwards("pv/" + t.namespace());
        t.create("""
                apiVersion: storage.k8s.io/v1
                kind: StorageClass
                metadata: {name: %1$s}
                provisioner: example.com/none
                allowVolumeExpansion: %2$s
                ---
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: %1$s}
                spec: {storageClassName: %1$s, capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /var/lib/%1$s}}
                """.formatted(t.namespace(), allowed));
        String set = Manifests.deployment("db", "1").replace("Deployment", "StatefulSet")
                + "  serviceName: db\n  volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: "
                + t.namespace()
                + ", accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}]\n";
        t.upgrade(t.chart(set.formatted("1Gi"))).succeeds();
        String pod = Json.text(t.get("pod/db-0"), "/metadata/uid");

        t.upgrade(t.chart(set.formatted("2Gi")), "--recreate-on-immutable=" + !allowed)
                .start()
                .exits(allowed ? 0 : 1)
                .says(allowed ? "Growing" : "cannot grow");

        assertThat(Json.text(t.get("pvc/data-db-0"), "/spec/resources/requests/storage"))
                .isEqualTo(allowed ? "2Gi" : "1Gi");
        assertThat(Json.text(t.get("pod/db-0"), "/metadata/uid")).isEqualTo(pod);
        t.deploy("plan", "r", t.chart(set.formatted(allowed ? "2Gi" : "1Gi")), "--detailed-exitcode")
                .succeeds();
    }
}
