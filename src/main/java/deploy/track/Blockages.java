package deploy.track;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.Observation;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Status;
import deploy.track.ReleaseEvaluator.ResourceStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what holds up a rollout until someone acts, and offers each such thing at a bounded rate. */
final class Blockages {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private record Key(ObjectId id, Class<?> kind) {}

    private final Map<Key, Instant> nextOffer = new HashMap<>();

    Optional<Verdict.Blocked> due(
            List<Finding> notReady, List<Observation> observations, List<ResourceStatus> statuses, Instant now) {
        for (Finding finding : notReady) {
            Optional<KubeObject> live = observations.stream()
                    .filter(observed -> observed.tracked().id().equals(finding.id()))
                    .findFirst()
                    .map(Observation::live);
            List<KubeObject> blockers = statuses.stream()
                    .filter(each -> each.tracked().id().equals(finding.id()))
                    .flatMap(each -> each.status() instanceof Status.Pending pending
                            ? pending.blockers().stream()
                            : Stream.empty())
                    .toList();
            for (Verdict.Blocked blocked :
                    live.map(object -> of(finding, object, blockers)).orElse(List.of())) {
                Key key = new Key(finding.id(), blocked.getClass());
                if (!now.isBefore(nextOffer.getOrDefault(key, Instant.MIN))) {
                    nextOffer.put(key, now.plus(INTERVAL));
                    return Optional.of(blocked);
                }
            }
        }
        return Optional.empty();
    }

    private static List<Verdict.Blocked> of(Finding finding, KubeObject live, List<KubeObject> blockers) {
        List<Verdict.Blocked> found = new ArrayList<>();
        if (finding.needsPromotion()) {
            found.add(new Verdict.NeedsPromotion(finding.tracked().resource(), live));
        }
        if (!blockers.isEmpty()) {
            found.add(new Verdict.OldPodsBlock(live, blockers));
        }
        for (Problem problem : finding.problems()) {
            if (problem.reason() == Reason.EXCEEDED_QUOTA
                    && problem.signal() instanceof Problem.Persistent
                    && !problem.isUnconfirmed()) {
                found.add(new Verdict.NeedsQuota(live));
            }
        }
        return found;
    }
}
