package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.readiness.ReadinessRule;
import deploy.readiness.Snapshot;
import deploy.readiness.Status;
import deploy.readiness.TrackedResource.Origin;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/** A CronJob only has to exist. `deploy wait` also warns if its latest run has failed. */
public final class CronJobRule implements ReadinessRule {
    @Override
    public Status evaluate(Snapshot snapshot) {
        if (snapshot.origin() != Origin.FOUND || !snapshot.live().hasText("/status/lastScheduleTime")) {
            return Status.READY;
        }
        return failure(snapshot).map(Status.READY::withWarning).orElse(Status.READY);
    }

    private static Optional<String> failure(Snapshot snapshot) {
        KubeObject cronJob = snapshot.live();
        Optional<Instant> succeeded = cronJob.time("/status/lastSuccessfulTime");
        String lastSuccess =
                succeeded.map(time -> "; the last success was at " + time).orElse("; none has succeeded");
        Optional<KubeObject> latest = snapshot.cluster().wholeNamespace().ownedBy(cronJob, ApiResource.JOBS).stream()
                .filter(job -> job.condition("Failed").isTrue()
                        || job.condition("Complete").isTrue())
                .max(Comparator.comparing(KubeObject::created));
        if (latest.isPresent()) {
            // A failed Job outlives later successful ones if successfulJobsHistoryLimit is 0.
            return latest.filter(job -> job.condition("Failed").isTrue())
                    .filter(job -> succeeded.orElse(Instant.MIN).isBefore(job.created()))
                    .map(job -> "its latest run, " + job.id() + ", has failed: "
                            + job.condition("Failed").why() + lastSuccess);
        }
        // The Jobs have been cleaned up, or RBAC hides them.
        return cronJob.time("/status/lastScheduleTime")
                .filter(time -> cronJob.items("/status/active").isEmpty()
                        && succeeded.orElse(Instant.MIN).isBefore(time))
                .map(time -> "its run of " + time + " has ended without a success" + lastSuccess);
    }
}
