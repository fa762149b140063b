package deploy.release;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Releases and histories from a few words. */
public final class Histories {
    private Histories() {}

    /** As in {@code "deployed failed:a,b"}: each revision's status and, if it has any, its ConfigMaps. */
    public static History history(String words) {
        List<Revision> revisions = new ArrayList<>();
        for (String word : words.split(" ")) {
            String[] parts = word.split("[:,]");
            String manifest = Stream.of(parts)
                    .skip(1)
                    .map("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}\n"::formatted)
                    .collect(Collectors.joining());
            Release release = release(revisions.size() + 1, ReleaseStatus.of(parts[0]));
            release.json().put("manifest", manifest);
            ObjectNode stored = Json.object();
            stored.putObject("metadata")
                    .put("name", "sh.helm.release.v1.r.v" + release.revision())
                    .putObject("labels")
                    .put("status", parts[0]);
            revisions.add(new Revision(StorageDriver.SECRET, KubeObject.of(stored), release));
        }
        return new History(revisions);
    }

    public static Release release(int revision, ReleaseStatus status) {
        return new Release(
                        Json.object().put("name", "r").put("namespace", "shop").put("version", revision))
                .with(status);
    }

    public static String numbers(List<Revision> revisions) {
        return revisions.stream().map(revision -> "" + revision.number()).collect(Collectors.joining(" "));
    }
}
