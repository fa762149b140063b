package deploy.release;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A record must fit in one Secret. */
public final class SizeLimit {
    private static final int LIMIT = 1 << 20;

    /** The record grows by its final description and its hooks' times. */
    private static final int ROOM_TO_GROW = 1500;

    private static final List<String> FILE_LISTS = List.of("files", "templates");
    private static final String SCHEMA = "values.schema.json";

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

    /** @param leftOut the chart's files that the record lacks, each with its size */
    public record Fitted(Release release, List<String> leftOut) {}

    /**
     * Leaves out the chart's largest files until the record fits, or until none is left. Helm reads no file of a stored
     * chart: an upgrade takes only its values, and a rollback only the manifest and the hooks.
     */
    public static Fitted fit(Release release) {
        if (excess(release) <= 0) {
            return new Fitted(release, List.of());
        }
        Map<String, JsonNode> files =
                new HashMap<>(Map.of(SCHEMA, release.json().at("/chart/schema")));
        FILE_LISTS.forEach(list -> release.json()
                .path("chart")
                .path(list)
                .forEach(file -> files.put(Json.text(file, "/name"), file.path("data"))));
        files.values().removeIf(data -> !data.isString());
        Iterator<Part> largest = largestFirst(files).iterator();
        List<Part> leftOut = new ArrayList<>();
        Release fitted = release;
        while (excess(fitted) > 0 && largest.hasNext()) {
            // A file compresses better beside others than alone, so the sizes are only an estimate.
            for (int owed = excess(fitted);
                    owed > 0 && largest.hasNext();
                    owed -= leftOut.get(leftOut.size() - 1).size()) {
                leftOut.add(largest.next());
            }
            fitted = without(release, Set.copyOf(Lists.map(leftOut, Part::name)));
        }
        return new Fitted(fitted, excess(fitted) > 0 ? List.of() : Lists.map(leftOut, Part::toString));
    }

    private static Release without(Release release, Set<String> names) {
        ObjectNode json = Json.object().setAll(release.json());
        ObjectNode chart =
                json.putObject("chart").setAll((ObjectNode) release.json().path("chart"));
        for (String list : FILE_LISTS) {
            List<JsonNode> kept =
                    Lists.filter(Json.items(chart, "/" + list), file -> !names.contains(Json.text(file, "/name")));
            chart.putArray(list).addAll(kept);
        }
        if (names.contains(SCHEMA)) {
            chart.putNull("schema");
        }
        return new Release(json);
    }

    private static int excess(Release release) {
        return release.encoded().length() + ROOM_TO_GROW - LIMIT;
    }

    public static Optional<String> fault(Release release) {
        if (excess(release) <= 0) {
            return Optional.empty();
        }
        Map<String, JsonNode> parts = new HashMap<>();
        release.objects().forEach(object -> parts.put(object.id().toString(), object.json()));
        parts.put("values.yaml", release.json().at("/chart/values"));
        parts.put("the supplied values", release.config());
        parts.put("the notes", release.json().at("/info/notes"));
        String largest = largestFirst(parts).stream()
                .filter(part -> part.size() > 1024)
                .limit(5)
                .map(Part::toString)
                .collect(Collectors.joining(", "));
        return Optional.of("the release is too large to store: "
                + kib(release.encoded().length()) + " compressed, and a record holds at most " + kib(LIMIT)
                + (largest.isEmpty() ? "" : ". Largest: " + largest) + ". Split it into several releases.");
    }

    private record Part(String name, int size) {
        @Override
        public String toString() {
            return name + " (" + kib(size) + ")";
        }
    }

    private static List<Part> largestFirst(Map<String, JsonNode> parts) {
        return parts.entrySet().stream()
                .map(part -> new Part(
                        part.getKey(), ReleaseCodec.encode(part.getValue()).length()))
                .sorted(Comparator.comparingInt(Part::size).reversed().thenComparing(Part::name))
                .toList();
    }

    private static String kib(int bytes) {
        return (bytes + 1023) / 1024 + " KiB";
    }
}
