package deploy.readiness.workload;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.Quantities;
import deploy.readiness.Lookup;
import deploy.readiness.Snapshot;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    static Optional<Boolean> stillApplies(String message, Snapshot snapshot) {
        Matcher quota = QUOTA.matcher(message);
        Matcher account = ACCOUNT.matcher(message);
        if (quota.find()) {
            return known(snapshot.find(QUOTAS, quota.group(1)))
                    .map(lookup -> lookup.object().stream().anyMatch(found -> isExceeded(found, quota.group(2))));
        }
        return account.find()
                ? known(snapshot.find(SERVICE_ACCOUNTS, account.group(1))).map(Lookup::isAbsent)
                : Optional.empty();
    }

    private static Optional<Lookup> known(Lookup lookup) {
        return Optional.of(lookup).filter(Lookup::known);
    }

    /** @param requested the amounts in the error, such as pods=1,requests.cpu=500m */
    private static boolean isExceeded(KubeObject quota, String requested) {
        for (String amount : requested.split(",")) {
            String[] pair = amount.split("=", 2);
            Optional<BigDecimal> hard = Quantities.of(quota.at("/spec/hard").path(pair[0]));
            if (pair.length == 2 && hard.isPresent()) {
                BigDecimal used =
                        Quantities.of(quota.at("/status/used").path(pair[0])).orElse(BigDecimal.ZERO);
                BigDecimal more = Quantities.of(StringNode.valueOf(pair[1])).orElse(BigDecimal.ZERO);
                if (used.add(more).compareTo(hard.get()) > 0) {
                    return true;
                }
            }
        }
        return false;
    }
}
