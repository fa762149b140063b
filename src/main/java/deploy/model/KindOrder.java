package deploy.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Helm 3's order of kinds. Kinds that it does not list come last, by name, in both directions.
 * https://github.com/helm/helm/blob/5a4737d4a2a6/pkg/releaseutil/kind_sorter.go
 */
public enum KindOrder {
    INSTALL,
    UNINSTALL;

    private static final List<String> FORWARD = List.of("""
            PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
            ServiceAccount Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim
            CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding Service DaemonSet Pod
            ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass
            Ingress APIService""".split("\\s+"));

    private static final List<String> BACKWARD = backward();

    private static List<String> backward() {
        List<String> kinds = new ArrayList<>(FORWARD);
        Collections.reverse(kinds);
        kinds.remove("Service");
        kinds.add(kinds.indexOf("CronJob"), "Service");
        return kinds;
    }

    public Comparator<String> comparator() {
        List<String> kinds = this == INSTALL ? FORWARD : BACKWARD;
        return Comparator.<String>comparingInt(kind -> kinds.contains(kind) ? kinds.indexOf(kind) : kinds.size())
                .thenComparing(Comparator.naturalOrder());
    }

    /** One group for each kind, in order. */
    public <T> Collection<List<T>> groups(Collection<T> items, Function<T, ObjectId> id) {
        TreeMap<String, List<T>> groups = new TreeMap<>(comparator());
        groups.putAll(items.stream()
                .collect(Collectors.groupingBy(item -> id.apply(item).kind())));
        return groups.values();
    }
}
