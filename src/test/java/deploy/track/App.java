package deploy.track;

/** A Deployment of one replica that its controller has seen, with its new ReplicaSet and pod. */
record App(TestObject deployment, TestObject replicaSet, TestObject pod) {
    static App named(String name) {
        TestObject deployment = TestObject.of("apps/v1", "Deployment", name)
                .spec("replicas: 1, " + TestObject.template("2"))
                .observed()
                .status("replicas: 1, updatedReplicas: 1");
        TestObject replicaSet = TestObject.of("apps/v1", "ReplicaSet", name + "-new")
                .ownedBy(deployment)
                .spec("replicas: 1, " + TestObject.template("2"));
        return new App(deployment, replicaSet, Kubelet.pod(name + "-a").ownedBy(replicaSet));
    }

    Timeline in(Timeline timeline) {
        return timeline.apply(deployment).show(replicaSet);
    }

    TestObject available(int replicas) {
        return deployment.status("replicas: %1$d, updatedReplicas: %1$d, availableReplicas: %1$d".formatted(replicas));
    }

    TestObject pod(String name) {
        return Kubelet.pod(name).ownedBy(replicaSet);
    }

    TestObject oldReplicaSet() {
        return TestObject.of("apps/v1", "ReplicaSet", "old").ownedBy(deployment).spec(TestObject.template("1"));
    }
}
