package deploy.track;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.util.GoDuration;
import deploy.util.Words;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** How a wait ended. */
public sealed interface Verdict {
    record Passed(Set<ObjectId> ready) implements Verdict {}

    /** These pods block their StatefulSet until they are deleted. Each is returned once, and the wait can go on. */
    record Blocked(List<KubeObject> pods) implements Verdict {}

    /** @param findings the objects that failed or, after a timeout, all that were not ready */
    record Failed(List<Finding> findings) implements Verdict {
        static Failed of(List<Finding> notReady) {
            List<Finding> failed = notReady.stream().filter(Finding::hasFailed).toList();
            return new Failed(failed.isEmpty() ? notReady : failed);
        }

        public boolean timedOut() {
            return findings.stream().noneMatch(Finding::hasFailed);
        }

        public String message() {
            String causes = Words.some(findings.stream().map(Finding::summary).toList());
            if (!timedOut()) {
                return causes;
            }
            Duration waited = findings.stream()
                    .map(Finding::elapsed)
                    .max(Duration::compareTo)
                    .orElseThrow();
            return "context deadline exceeded: not ready after " + GoDuration.format(waited) + ": " + causes;
        }
    }
}
