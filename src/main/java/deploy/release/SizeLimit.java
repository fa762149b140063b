package deploy.release;

import deploy.util.DeployException;
import deploy.util.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** A record must fit in one Secret. */
public final class SizeLimit {
    private static final int LIMIT = 1 << 20;

    /** The record grows by its final description and its hooks' times. */
    private static final int ROOM_TO_GROW = 1500;

    private SizeLimit() {}

    /** The encoded record. */
    public static String checked(Release release) {
        fault(release).ifPresent(why -> {
            throw new DeployException(why);
        });
        return release.encoded();
    }

    static boolean hasRoomFor(String more, Release release) {
        return release.encoded().length() + more.length() + ROOM_TO_GROW <= LIMIT;
    }

    public static Optional<String> fault(Release release) {
        int size = release.encoded().length();
        if (size + ROOM_TO_GROW <= LIMIT) {
            return Optional.empty();
        }
        return Optional.of(
                "the release is too large to store: " + kib(size) + " compressed, and a record holds at most "
                        + kib(LIMIT) + ". Largest: " + largest(release)
                        + ". List files that the chart does not need in .helmignore.");
    }

    private static String largest(Release release) {
        Map<String, JsonNode> parts = new HashMap<>();
        Stream.of("/chart/files", "/chart/templates")
                .flatMap(list -> Json.items(release.json(), list).stream())
                .forEach(file -> parts.put(Json.text(file, "/name"), file.path("data")));
        for (String document : release.manifest().split("(?m)^---\n# Source: ")) {
            document.lines()
                    .findFirst()
                    .ifPresent(source -> parts.merge(
                            "the output of " + source,
                            StringNode.valueOf(document),
                            (one, other) -> StringNode.valueOf(one.asString() + other.asString())));
        }
        parts.put("values.yaml", release.json().at("/chart/values"));
        parts.put("values.schema.json", release.json().at("/chart/schema"));
        parts.put("the supplied values", release.config());
        return parts.entrySet().stream()
                .map(part -> Map.entry(
                        part.getKey(), ReleaseCodec.encode(part.getValue()).length()))
                .filter(part -> part.getValue() > 1024)
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(5)
                .map(part -> part.getKey() + " (" + kib(part.getValue()) + ")")
                .collect(Collectors.joining(", "));
    }

    private static String kib(int bytes) {
        return (bytes + 1023) / 1024 + " KiB";
    }
}
