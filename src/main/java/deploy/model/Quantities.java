package deploy.model;

import deploy.util.Json;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Kubernetes' quantities, such as 500m or 1Gi. */
public final class Quantities {
    private Quantities() {}

    /** The amount, or empty if the value is not a quantity. 1Gi and 1024Mi give equal numbers. */
    public static Optional<BigDecimal> of(JsonNode value) {
        try {
            return Optional.of(
                    Quantity.parse(Json.text(value, "")).getNumericalAmount().stripTrailingZeros());
        } catch (IllegalArgumentException | ArithmeticException notAQuantity) {
            return Optional.empty();
        }
    }
}
