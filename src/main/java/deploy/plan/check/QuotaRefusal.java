package deploy.plan.check;

import deploy.kube.ApiException;
import deploy.model.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a ResourceQuota's refusal says about the one count that it would exceed.
 *
 * @param room how many more the quota allows
 */
record QuotaRefusal(String resource, long room) {
    private static final Pattern COUNT =
            Pattern.compile("requested: ([\\w./-]+)=\\d+, used: \\1=(\\d{1,9}), limited: \\1=(\\d{1,9})$");

    static Optional<QuotaRefusal> of(ApiException error) {
        Matcher count = COUNT.matcher(error.messageWithoutSubject());
        return error.isOverQuota() && count.find()
                ? Optional.of(new QuotaRefusal(
                        count.group(1), Long.parseLong(count.group(3)) - Long.parseLong(count.group(2))))
                : Optional.empty();
    }

    /** Whether the new objects all fit once the leaving ones have gone. Both are of the refused kind and namespace. */
    boolean isCuredBy(List<KubeObject> leaving, List<KubeObject> created) {
        return created.stream().mapToLong(this::shareOf).sum()
                <= room + leaving.stream().mapToLong(this::shareOf).sum();
    }

    /** 0 for a quota on CPU, memory or storage, whose shares are not worked out. */
    long shareOf(KubeObject object) {
        String type = object.text("/spec/type");
        return switch (resource) {
            case "services.loadbalancers" -> type.equals("LoadBalancer") ? 1 : 0;
            case "services.nodeports" ->
                type.matches("NodePort|LoadBalancer")
                        ? object.items("/spec/ports").size()
                        : 0;
            default -> resource.matches("count/.*|\\w+s") ? 1 : 0;
        };
    }
}
