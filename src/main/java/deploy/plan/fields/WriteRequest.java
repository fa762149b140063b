package deploy.plan.fields;

import deploy.kube.KubeClient;
import deploy.kube.KubeWriter;
import deploy.model.KubeObject;
import deploy.release.Ownership;
import deploy.util.Words;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The request that carries out an object's {@link Decision}. The dry run and the real write send the same one. */
public record WriteRequest(KubeClient client, ObjectChange change) {
    /** The object as the server would store it. One with nothing to change costs no request. */
    public KubeObject dryRun() {
        KubeObject result = send(client.dryRun(), false);
        List<Overwrite> edits = change.live().filter(live -> change.mode().keepEdits()).stream()
                .flatMap(live -> Overwrite.between(live, result).stream())
                .filter(Overwrite::byPerson)
                .toList();
        if (!edits.isEmpty()) {
            throw new WriteConflict("conflict: the chart would overwrite " + Words.some(edits)
                    + ", which --force-conflicts=false forbids");
        }
        return result;
    }

    /** @param conditional whether the request fails if the object has changed since it was read */
    public KubeObject send(KubeWriter writer, boolean conditional) {
        Decision decision = change.decision();
        KubeObject target = decision.target();
        return switch (decision.verb()) {
            case NONE -> target;
            case CREATE -> writer.create(change.resource(), target);
            case PATCH -> {
                KubeObject live = change.live().orElseThrow();
                ObjectNode patch = MergePatch.between(live.json(), target.json());
                if (conditional) {
                    patch.withObjectProperty("metadata").put("resourceVersion", live.resourceVersion());
                }
                yield writer.mergePatch(change.resource(), target, patch);
            }
            case REPLACE -> {
                // Many kinds refuse a replacement without a resourceVersion, so even a dry run needs a current one.
                KubeObject live = (conditional ? change : reread())
                        .live()
                        .or(change::live)
                        .orElseThrow();
                yield writer.replace(
                        change.resource(),
                        target.edit(json ->
                                json.withObjectProperty("metadata").put("resourceVersion", live.resourceVersion())));
            }
        };
    }

    /** An object that has appeared under the name since the plan is taken, unless another release has claimed it. */
    public ObjectChange reread() {
        Optional<KubeObject> live = client.get(change.resource(), change.id());
        String planned = change.live().map(Ownership::releaseOf).orElse("");
        String owner = live.map(Ownership::releaseOf).orElse("");
        if (!owner.isEmpty() && !owner.equals(planned) && !owner.equals(Ownership.releaseOf(change.desired()))) {
            throw new WriteConflict("it has just been taken by the release " + owner);
        }
        return change.withLive(live);
    }
}
