package deploy.readiness.pod;

import deploy.graph.Reference;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.Advice;
import deploy.readiness.ContainerHistory;
import deploy.readiness.EventTime;
import deploy.readiness.Problem;
import deploy.readiness.Problem.Persistent;
import deploy.readiness.Snapshot;
import deploy.readiness.TrackedResource.Origin;
import deploy.util.GoDuration;
import deploy.util.Json;
import deploy.util.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A container that was in a crash loop before the apply. Its earlier exits count if none of its inputs has changed. */
record OldCrashLoop(KubeObject pod, Container container, ContainerHistory history, Snapshot snapshot) {
    /** A restart that is due within this time is awaited, since something outside the cluster may have been fixed. */
    private static final Duration WORTH_AWAITING = Duration.ofSeconds(90);

    private static final Pattern BACK_OFF = Pattern.compile("back-off ((\\d{1,4}[hms])+) restarting");

    /** The exits from before the apply, once later ones have confirmed them. */
    int confirmedExits() {
        // The first exit may end a container run that began before this run's changes, so a second one is needed.
        int needed = snapshot.run().changed().isEmpty() ? 1 : 2;
        return isUnchanged() && history.exits() >= needed ? history.loopExits() : 0;
    }

    /** Makes the last exit a persistent problem if nothing has changed and the next restart is too far off. */
    Problem judge(Problem exit) {
        boolean idle = history.exits() == 0
                && history.loopExits() > snapshot.tolerance().allowedFailures();
        Optional<Duration> backOff = backOff().filter(this::endsLate);
        if (!idle || backOff.isEmpty()) {
            return exit;
        }
        Problem explained = exit.adding("it was in this crash loop before the apply, and is backing off for "
                        + GoDuration.format(backOff.get()))
                .withAdvice(Advice.seeLogAnd(" Once the cause is fixed, restart it: kubectl delete pod " + pod.name()
                        + " -n " + pod.namespace()));
        return snapshot.run().changed().isEmpty() && isUnchanged()
                ? explained.with(new Persistent("crash loop", true, Problem.Certainty.LIKELY))
                : explained;
    }

    private boolean isUnchanged() {
        boolean old = history.loopExits() > 0 && (snapshot.isReapplied() || snapshot.origin() == Origin.FOUND);
        return old && Lists.none(Reference.readByPods(pod), reference -> hasChanged(reference.target()));
    }

    /** Whether this run has changed the object, or anybody has since the container last started. */
    private boolean hasChanged(ObjectId used) {
        if (snapshot.run().changed().contains(used)) {
            return true;
        }
        Instant started = Json.time(container.lastExit(), "/startedAt").orElse(Instant.MAX);
        return Stream.of(ApiResource.SECRETS, ApiResource.CONFIG_MAPS)
                .filter(kind -> used.is(kind.kind()))
                .flatMap(kind -> snapshot.find(kind, used.name()).object().stream())
                .anyMatch(found -> !EventTime.ofLastWrite(found).isBefore(started));
    }

    private Optional<Duration> backOff() {
        Matcher found = BACK_OFF.matcher(container.waitingMessage());
        return found.find() ? Optional.of(GoDuration.parse(found.group(1))) : Optional.empty();
    }

    private boolean endsLate(Duration backOff) {
        Duration longestWait =
                Collections.min(List.of(WORTH_AWAITING, snapshot.tolerance().timeout()));
        Instant exited = Json.time(container.lastExit(), "/finishedAt").orElse(Instant.EPOCH);
        return exited.plus(backOff).isAfter(snapshot.run().since().plus(longestWait));
    }
}
