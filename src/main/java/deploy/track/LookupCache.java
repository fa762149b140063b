package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.readiness.Lookup;
import deploy.readiness.Need;
import deploy.util.Parallel;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** Caches single objects that are not worth an informer. Each is polled in the background while a rule needs it. */
final class LookupCache {
    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(1);

    /** CRDs are large, and do not change during a wait. */
    private static final Duration DEFINITION_INTERVAL = Duration.ofMinutes(5);

    /** A read stores its result in its own entry, so the result is lost if that entry has been invalidated. */
    private static final class CachedLookup {
        volatile Lookup lookup = Lookup.UNKNOWN;
        volatile Instant refreshAfter = Instant.MIN;
    }

    private final RunContext context;
    private final Runnable changed;
    private final Map<Need.Get, CachedLookup> entries = new ConcurrentHashMap<>();

    LookupCache(RunContext context, Runnable changed) {
        this.context = context;
        this.changed = changed;
    }

    /** Returns the last result, and starts another read if one is due. */
    Lookup refresh(Need.Get get) {
        CachedLookup entry = entries.computeIfAbsent(get, first -> new CachedLookup());
        Lookup last = entry.lookup;
        if (context.now().isAfter(entry.refreshAfter)) {
            entry.refreshAfter = Instant.MAX;
            Parallel.background(() -> read(get, entry));
        }
        return last;
    }

    /** Drops what was read, or is being read, of an object that has just been applied. */
    void invalidate(KubeObject applied) {
        entries.keySet()
                .removeIf(get -> get.name().equals(applied.name())
                        && get.kind().kind().equals(applied.kind())
                        && get.namespace().equals(applied.namespace()));
    }

    Map<Need.Get, Lookup> results() {
        return entries.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().lookup));
    }

    /** However the read fails, the earlier result is dropped and the read is tried again. */
    private void read(Need.Get get, CachedLookup entry) {
        Lookup result = Lookup.UNKNOWN;
        try {
            result = new Lookup(true, context.cluster().withoutRetry().get(get.kind(), get.namespace(), get.name()));
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(LookupCache.class)
                    .debug("cannot read {}/{}: {}", get.kind().kind(), get.name(), e.toString());
        } finally {
            Duration interval = get.kind().equals(ApiResource.DEFINITIONS) ? DEFINITION_INTERVAL : REFRESH_INTERVAL;
            entry.lookup = result;
            entry.refreshAfter = context.now().plus(interval);
            changed.run();
        }
    }
}
