package deploy.plan.check;

import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.model.Quantities;
import deploy.plan.fields.GrowOnlyFields;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** What a ResourceQuota's refusal says about the one resource that would exceed it, and how much room that has left. */
record QuotaRefusal(String resource, long room) {
    private static final Pattern USAGE =
            Pattern.compile("requested: ([\\w./-]+)=\\w+, used: \\1=(\\w+), limited: \\1=(\\w+)$");

    static Optional<QuotaRefusal> of(ApiException error) {
        Matcher usage = USAGE.matcher(error.messageWithoutSubject());
        if (!error.isOverQuota() || !usage.find()) {
            return Optional.empty();
        }
        long room = amount(StringNode.valueOf(usage.group(3))) - amount(StringNode.valueOf(usage.group(2)));
        return Optional.of(new QuotaRefusal(usage.group(1), room));
    }

    /** Whether the new objects all fit once the leaving ones have gone. Both are of the refused kind and namespace. */
    boolean isCuredBy(List<KubeObject> leaving, List<KubeObject> created) {
        long freed = leaving.stream().mapToLong(this::shareOf).sum();
        return created.stream().mapToLong(this::shareOf).sum() <= room + freed;
    }

    /** 0 for a quota on CPU, memory or a storage class, whose shares are not worked out. */
    long shareOf(KubeObject object) {
        String type = object.text("/spec/type");
        return switch (resource) {
            case "requests.storage" -> amount(object.at(GrowOnlyFields.SIZE));
            case "services.loadbalancers" -> type.equals("LoadBalancer") ? 1 : 0;
            case "services.nodeports" ->
                type.matches("NodePort|LoadBalancer")
                        ? object.items("/spec/ports").size()
                        : 0;
            default -> resource.matches("count/.*|\\w+s") ? 1 : 0;
        };
    }

    private static long amount(JsonNode quantity) {
        return Quantities.of(quantity).map(BigDecimal::longValue).orElse(0L);
    }
}
