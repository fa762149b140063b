package deploy.track;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.report.Event.Result;
import deploy.util.GoDuration;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** How a wait ended. */
public sealed interface Verdict {
    /** @param findings the awaited objects that pass */
    record Passed(List<Finding> findings) implements Verdict {
        public Set<ObjectId> ready() {
            return findings.stream().map(Finding::id).collect(Collectors.toSet());
        }

        public Passed and(Passed later) {
            return new Passed(Lists.concat(findings, later.findings));
        }

        /** Those that pass although pods of another version still serve, or their own pods are not ready. */
        public List<Finding> heldBack() {
            return Lists.filter(findings, finding -> finding.remarks().heldBack());
        }

        /** Those that pass although nothing has shown that they work. */
        public List<Finding> unverified() {
            return Lists.filter(findings, finding -> finding.result() == Result.UNVERIFIED);
        }
    }

    /** A rollout needs a change that is not the tracker's to make. The wait can go on, and returns this again while it lasts. */
    sealed interface Blocked extends Verdict {}

    /** In a rollback, this Argo Rollout needs what {@code kubectl argo rollouts promote --full} does. */
    record NeedsPromotion(ApiResource resource, KubeObject rollout) implements Blocked {}

    /** These unready pods of an old revision hold up their StatefulSet until they are deleted. */
    record OldPodsBlock(KubeObject statefulSet, List<KubeObject> pods) implements Blocked {}

    /** A quota refuses this workload's pods. */
    record NeedsQuota(KubeObject workload) implements Blocked {}

    /** @param findings the objects that failed or stalled or, after a timeout, all that were not ready */
    record Failed(List<Finding> findings) implements Verdict {
        static Failed of(List<Finding> notReady) {
            List<Finding> failed = Lists.filter(notReady, Finding::hasFailed);
            List<Finding> stalled = Lists.filter(notReady, finding -> finding.result() == Result.STALLED);
            List<Finding> causes = !failed.isEmpty() ? failed : !stalled.isEmpty() ? stalled : notReady;
            // A client may use up its exits before the database that the run has broken does.
            boolean onlyVictims = Lists.none(causes, Finding::isChanged);
            return new Failed(Finding.changedFirst(
                    Lists.filter(notReady, it -> causes.contains(it) || (onlyVictims && it.isChanged()))));
        }

        /** Whether the wait gave up on objects that may still be running, as it does after a stall too. */
        public boolean timedOut() {
            return findings.stream().noneMatch(Finding::hasFailed);
        }

        public String message() {
            String causes = Words.some(Lists.map(findings, Finding::summary));
            if (!timedOut() || Lists.any(findings, finding -> finding.result() == Result.STALLED)) {
                return causes;
            }
            Duration waited = Collections.max(Lists.map(findings, Finding::elapsed));
            return "context deadline exceeded: not ready after " + GoDuration.format(waited) + ": " + causes;
        }
    }
}
