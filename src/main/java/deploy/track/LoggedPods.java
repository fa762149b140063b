package deploy.track;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.Container;
import deploy.readiness.Rules;
import deploy.readiness.TrackedResource;
import deploy.readiness.TrackedResource.Origin;
import java.util.List;
import java.util.stream.Stream;

/**
 * Picks the pods whose logs are shown live.
 *
 * @param ofWorkloads whether any new pod's are, besides those of Jobs and hooks
 */
record LoggedPods(Watches watches, Rules rules, boolean ofWorkloads) {
    List<KubeObject> of(TrackedResource subject) {
        boolean runsToItsEnd = subject.id().is("Job") || subject.origin() == Origin.HOOK;
        return runsToItsEnd || ofWorkloads
                ? pods(subject).filter(this::isNewOrAtWork).toList()
                : List.of();
    }

    private Stream<KubeObject> pods(TrackedResource subject) {
        List<ApiResource> children = rules.children(subject.id());
        if (children.isEmpty()) {
            return Stream.empty();
        }
        if (subject.id().is("Pod")) {
            return Stream.of(watches.snapshot(subject).live());
        }
        List<KubeObject> owners = children.contains(ApiResource.REPLICA_SETS)
                ? watches.ownedBy(subject.applied(), ApiResource.REPLICA_SETS)
                : List.of(subject.applied());
        return owners.stream().flatMap(owner -> watches.ownedBy(owner, ApiResource.PODS).stream());
    }

    private boolean isNewOrAtWork(KubeObject pod) {
        return Container.of(pod).stream()
                .anyMatch(container -> watches.past(pod, container.name()).podIsNew()
                        || (container.runsOnce() && container.isRunning()));
    }
}
