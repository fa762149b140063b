package deploy.fake;

import java.util.List;
import java.util.function.Function;

/**
 * A chart as rendered YAML, with its hooks among the other objects.
 *
 * @param crds the files of crds/
 */
public record FakeChart(Function<Rendering, List<String>> templates, List<String> crds) {
    /** What templates see as .Release. */
    public record Rendering(String name, String namespace, boolean isInstall, int revision) {}

    public static FakeChart chart(String... objects) {
        return chart(release -> List.of(objects));
    }

    public static FakeChart chart(Function<Rendering, List<String>> templates) {
        return new FakeChart(templates, List.of());
    }

    public FakeChart withCrds(String... files) {
        return new FakeChart(templates, List.of(files));
    }
}
