package deploy.health;

import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.PodPhase;
import deploy.track.ReleasePods;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Chooses what each check asks. */
final class CheckTargets {
    private static final Duration RELIST = Duration.ofSeconds(1);

    private record Listed(Instant at, List<KubeObject> pods) {}

    private final RunContext context;
    private final Function<KubeObject, Map<String, String>> labels;
    private final Map<ObjectId, Listed> serving = new HashMap<>();

    /** @param labels gives the labels by which a Service is taken to select a pod */
    CheckTargets(RunContext context, Function<KubeObject, Map<String, String>> labels) {
        this.context = context;
        this.labels = labels;
    }

    /** The ready pods of the new revision that this run has brought. */
    List<Target> newPods(DueCheck check, ReleasePods release) {
        return check.backend().stream()
                .flatMap(backend -> release.pods().stream()
                        .filter(each -> each.isNew()
                                && PodPhase.serves(each.pod())
                                && backend.selects(each.pod().namespace(), labels.apply(each.pod()))
                                && backend.portOf(each.pod()).isPresent()))
                .map(each -> new Target(check, Optional.of(each.pod()), Optional.of(each.workload())))
                .toList();
    }

    /** The new pods or, if there are none, those that serve. Pods that are being replaced are asked only if no other serves. */
    List<Target> all(DueCheck check, ReleasePods release) {
        if (check.backend().isEmpty()) {
            return List.of(new Target(check, Optional.empty(), Optional.empty()));
        }
        List<Target> added = newPods(check, release);
        if (!added.isEmpty()) {
            return added;
        }
        Map<String, ReleasePods.Member> members = new HashMap<>();
        release.pods().forEach(member -> members.put(member.pod().uid(), member));
        Function<KubeObject, Optional<ReleasePods.Member>> member = pod -> Optional.ofNullable(members.get(pod.uid()));
        List<KubeObject> pods = servingPods(check.id(), check.backend().get());
        List<KubeObject> current = Lists.filter(
                pods, pod -> member.apply(pod).filter(ReleasePods.Member::isOld).isEmpty());
        return Lists.map(
                current.isEmpty() ? pods : current,
                pod -> new Target(check, Optional.of(pod), member.apply(pod).map(ReleasePods.Member::workload)));
    }

    private List<KubeObject> servingPods(ObjectId check, ServiceBackend backend) {
        Listed listed = serving.get(check);
        if (listed == null || context.now().isAfter(listed.at().plus(RELIST))) {
            listed = new Listed(context.now(), backend.servingPods(context.cluster()));
            serving.put(check, listed);
        }
        return listed.pods();
    }
}
