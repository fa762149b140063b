package deploy.fake;

import java.util.List;
import java.util.function.Function;

/**
 * A chart as rendered YAML, with its hooks among the other objects.
 *
 * @param crds the files of crds/
 * @param stderr what Helm prints when it renders the chart
 */
public record FakeChart(Function<Rendering, List<String>> templates, List<String> crds, String stderr) {
    /** What templates see as .Release. */
    public record Rendering(String name, String namespace, boolean isInstall, int revision) {}

    public static FakeChart chart(String... objects) {
        return chart(release -> List.of(objects));
    }

    public static FakeChart chart(Function<Rendering, List<String>> templates) {
        return new FakeChart(templates, List.of(), "");
    }

    public FakeChart withCrds(String... files) {
        return new FakeChart(templates, List.of(files), stderr);
    }

    /** The templates look up this Secret of the release's namespace, which shows in Helm's log of requests. */
    public FakeChart lookingUp(String secret) {
        String line =
                "I0102 10:24:19.999549   22866 round_trippers.go:632] \"Response\" verb=\"GET\" url=\"https://a/api/v1/namespaces/%s/secrets/%s\" status=\"200 OK\" milliseconds=2\n";
        return new FakeChart(templates, crds, line.formatted(FakeCluster.NAMESPACE, secret));
    }
}
