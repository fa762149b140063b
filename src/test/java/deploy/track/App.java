package deploy.track;

/** A Deployment of one replica that its controller has seen, with its new ReplicaSet and pod. */
record App(Thing deployment, Thing replicaSet, Thing pod) {
    static App named(String name) {
        Thing deployment = Thing.of("apps/v1", "Deployment", name)
                .spec("replicas: 1, " + Thing.template("2"))
                .observed()
                .status("replicas: 1, updatedReplicas: 1");
        Thing replicaSet = Thing.of("apps/v1", "ReplicaSet", name + "-new")
                .ownedBy(deployment)
                .spec("replicas: 1, " + Thing.template("2"));
        return new App(deployment, replicaSet, Kubelet.pod(name + "-a").ownedBy(replicaSet));
    }

    Timeline in(Timeline timeline) {
        return timeline.apply(deployment).show(replicaSet);
    }

    Thing available(int replicas) {
        return deployment.status("replicas: %1$d, updatedReplicas: %1$d, availableReplicas: %1$d".formatted(replicas));
    }

    Thing pod(String name) {
        return Kubelet.pod(name).ownedBy(replicaSet);
    }

    Thing oldReplicaSet() {
        return Thing.of("apps/v1", "ReplicaSet", "old").ownedBy(deployment).spec(Thing.template("1"));
    }
}
