package deploy.track;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.Problem;
import deploy.readiness.Reason;
import deploy.readiness.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what holds up a rollout until someone acts, and offers each such thing at a bounded rate. */
final class Blockages {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private record Key(ObjectId id, Class<?> kind) {}

    private final Map<Key, Instant> nextOffer = new HashMap<>();

    Optional<Verdict.Blocked> due(List<Finding> notReady, Instant now) {
        for (Finding finding : notReady) {
            for (Verdict.Blocked blocked : of(finding)) {
                Key key = new Key(finding.id(), blocked.getClass());
                if (!now.isBefore(nextOffer.getOrDefault(key, Instant.MIN))) {
                    nextOffer.put(key, now.plus(INTERVAL));
                    return Optional.of(blocked);
                }
            }
        }
        return Optional.empty();
    }

    private static List<Verdict.Blocked> of(Finding finding) {
        KubeObject live = finding.observed().live();
        List<Verdict.Blocked> found = new ArrayList<>();
        if (finding.needsPromotion()) {
            found.add(new Verdict.NeedsPromotion(finding.tracked().resource(), live));
        }
        if (finding.status() instanceof Status.Pending pending
                && !pending.blockers().isEmpty()) {
            found.add(new Verdict.OldPodsBlock(live, pending.blockers()));
        }
        for (Problem problem : finding.problems()) {
            boolean confirmed = problem.signal() instanceof Problem.Persistent && !problem.isUnconfirmed();
            if (confirmed && problem.reason() == Reason.EXCEEDED_QUOTA) {
                found.add(new Verdict.NeedsQuota(live));
            }
        }
        return found;
    }
}
