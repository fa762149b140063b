package deploy.track;

import deploy.kube.ApiResource;
import deploy.kube.Discovery;
import deploy.util.DeployException;
import deploy.util.Parallel;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Discovers, in the background, the kinds that a custom resource may own besides the built-in ones. */
final class RelatedKindDiscovery {
    /** Each kind costs a watch, and a cloud provider's operator defines hundreds. */
    private static final int MAX_KINDS = 20;

    /** Domains that unrelated projects share. */
    private static final Set<String> SHARED_DOMAINS = Set.of("k8s.io", "x-k8s.io", "coreos.com", "openshift.io");

    private final Discovery discovery;
    private final Runnable changed;
    private final Map<String, List<ApiResource>> byGroup = new ConcurrentHashMap<>();

    RelatedKindDiscovery(Discovery discovery, Runnable changed) {
        this.discovery = discovery;
        this.changed = changed;
    }

    void discover(String group) {
        if (byGroup.putIfAbsent(group, List.of()) == null) {
            Parallel.background(() -> read(group));
        }
    }

    Map<String, List<ApiResource>> results() {
        return Map.copyOf(byGroup);
    }

    private void read(String group) {
        try {
            List<ApiResource> kinds = discovery.namespacedResources(other -> areRelated(group, other));
            Comparator<ApiResource> ownFirst =
                    Comparator.comparing(kind -> !kind.apiVersion().startsWith(group + "/"));
            Stream<ApiResource> judged = kinds.stream().filter(ApiResource::hasStatus);
            byGroup.put(group, judged.sorted(ownFirst).limit(MAX_KINDS).toList());
            changed.run();
        } catch (DeployException e) {
            LoggerFactory.getLogger(RelatedKindDiscovery.class)
                    .debug("cannot discover the kinds of {}: {}", group, e.toString());
        }
    }

    /** Whether two API groups share an operator's domain, as cert-manager.io and acme.cert-manager.io do. */
    static boolean areRelated(String group, String other) {
        String parent = group.substring(group.indexOf('.') + 1);
        String domain = parent.contains(".") && !SHARED_DOMAINS.contains(parent) ? parent : group;
        return other.equals(domain) || other.endsWith("." + domain);
    }
}
