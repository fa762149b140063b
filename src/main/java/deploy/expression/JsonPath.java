package deploy.expression;

import deploy.util.Json;
import deploy.util.Lists;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The part of kubectl's JSONPath that picks values out of an object. */
record JsonPath(List<Segment> segments) {
    /** A selected value, and the nearest JSON object: the value itself, or the one that contains it. */
    record Selection(JsonNode value, JsonNode holder) {}

    interface Segment {
        Stream<JsonNode> from(JsonNode node);
    }

    static final Segment EVERY = JsonNode::valueStream;

    static Segment field(String name) {
        return node -> Stream.of(node.path(name));
    }

    /** A negative position counts from the end. */
    static Segment index(int position) {
        return node -> Stream.of(node.path(position < 0 ? node.size() + position : position));
    }

    /** With no operator, keeps the items that have the field. */
    record Filter(JsonPath field, String operator, String operand) implements Segment {
        @Override
        public Stream<JsonNode> from(JsonNode node) {
            Predicate<Selection> passes = match -> exists(match.value()) && accepts(match.value());
            return Json.items(node, "").stream().filter(item -> Lists.any(field.walk(item), passes));
        }

        private boolean accepts(JsonNode value) {
            return switch (operator) {
                case "" -> true;
                case "==" -> Json.text(value, "").equals(operand);
                case "!=" -> !Json.text(value, "").equals(operand);
                default -> value.isNumber() && acceptsOrder(value.decimalValue().compareTo(new BigDecimal(operand)));
            };
        }

        private boolean acceptsOrder(int order) {
            return operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
        }
    }

    /** Every value on the path, with a missing node wherever a branch of it ends early. */
    List<Selection> walk(JsonNode root) {
        List<Selection> matches = List.of(new Selection(root, root));
        for (Segment segment : segments) {
            matches = matches.stream().flatMap(match -> follow(segment, match)).toList();
        }
        return matches;
    }

    static boolean exists(JsonNode value) {
        return !value.isMissingNode() && !value.isNull();
    }

    private static Stream<Selection> follow(Segment segment, Selection match) {
        List<Selection> next = segment.from(match.value())
                .map(value -> new Selection(value, value.isObject() ? value : match.holder()))
                .toList();
        return next.isEmpty() ? Stream.of(new Selection(MissingNode.getInstance(), match.holder())) : next.stream();
    }
}
