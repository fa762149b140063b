package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.Quantities;
import deploy.readiness.ClusterView;
import deploy.readiness.Lookup;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.StringNode;

/** Looks up the ResourceQuota or ServiceAccount that the API server named when it refused a pod. */
final class AdmissionErrors {
    private static final ApiResource QUOTAS = new ApiResource("v1", "ResourceQuota", "resourcequotas", true, true);
    private static final ApiResource SERVICE_ACCOUNTS =
            new ApiResource("v1", "ServiceAccount", "serviceaccounts", true, false);

    private static final Pattern QUOTA = Pattern.compile("exceeded quota: (\\S+), requested: (\\S+), used: ");
    private static final Pattern ACCOUNT = Pattern.compile("serviceaccount \"([^\"]+)\" not found");

    private AdmissionErrors() {}

    /** Whether the pod would be refused again for the same reason; empty if that cannot be told. */
    static Optional<Boolean> stillApplies(String message, String namespace, ClusterView cluster) {
        Matcher quota = QUOTA.matcher(message);
        Matcher account = ACCOUNT.matcher(message);
        if (quota.find()) {
            return known(cluster.find(QUOTAS, namespace, quota.group(1)))
                    .map(lookup -> lookup.object()
                            .filter(found -> isExceeded(found, quota.group(2)))
                            .isPresent());
        }
        return account.find()
                ? known(cluster.find(SERVICE_ACCOUNTS, namespace, account.group(1)))
                        .map(Lookup::isAbsent)
                : Optional.empty();
    }

    private static Optional<Lookup> known(Lookup lookup) {
        return Optional.of(lookup).filter(Lookup::known);
    }

    /** @param requested the amounts in the error, such as pods=1,requests.cpu=500m */
    private static boolean isExceeded(KubeObject quota, String requested) {
        return Stream.of(requested.split(","))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .anyMatch(pair -> {
                    BigDecimal used = Quantities.of(quota.at("/status/used").path(pair[0]))
                            .orElse(BigDecimal.ZERO);
                    BigDecimal wanted =
                            used.add(Quantities.of(StringNode.valueOf(pair[1])).orElse(BigDecimal.ZERO));
                    return Quantities.of(quota.at("/spec/hard").path(pair[0]))
                            .filter(hard -> wanted.compareTo(hard) > 0)
                            .isPresent();
                });
    }
}
