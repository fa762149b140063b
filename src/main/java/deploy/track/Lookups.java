package deploy.track;

import deploy.common.DeployException;
import deploy.common.Parallel;
import deploy.kube.Context;
import deploy.kube.Resource;
import deploy.track.kinds.Surroundings.Lookup;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Single objects that do not merit a watch, read again in the background while a rule keeps asking. */
final class Lookups {
    private static final Duration FRESH = Duration.ofSeconds(1);

    private record Key(Resource kind, String namespace, String name) {}

    private record Answer(Lookup lookup, Instant askAgain) {}

    private final Context context;
    private final Runnable changed;
    private final Map<Key, Answer> answers = new ConcurrentHashMap<>();

    Lookups(Context context, Runnable changed) {
        this.context = context;
        this.changed = changed;
    }

    Lookup find(Resource kind, String namespace, String name) {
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
