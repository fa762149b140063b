package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.readiness.ClusterView.Lookup;
import deploy.util.DeployException;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Single objects that do not merit a watch, read again in the background while a rule keeps asking. */
final class Lookups {
    private static final Duration FRESH = Duration.ofSeconds(1);

    private record Key(ApiResource kind, String namespace, String name) {}

    private record Answer(Lookup lookup, Instant askAgain) {}

    private final RunContext context;
    private final Runnable changed;
    private final Map<Key, Answer> answers = new ConcurrentHashMap<>();

    Lookups(RunContext context, Runnable changed) {
        this.context = context;
        this.changed = changed;
    }

    Lookup find(ApiResource kind, String namespace, String name) {
        Key key = new Key(kind, namespace, name);
        Answer answer = answers.getOrDefault(key, new Answer(Lookup.UNKNOWN, Instant.MIN));
        if (context.now().isAfter(answer.askAgain())) {
            answers.put(key, new Answer(answer.lookup(), Instant.MAX));
            Parallel.background(() -> {
                answers.put(key, new Answer(ask(key), context.now().plus(FRESH)));
                changed.run();
            });
        }
        return answer.lookup();
    }

    private Lookup ask(Key key) {
        try {
            return new Lookup(true, context.cluster().once().get(key.kind(), key.namespace(), key.name()));
        } catch (DeployException forbiddenOrDown) {
            return Lookup.UNKNOWN;
        }
    }
}
