package deploy.plan.fields;

import deploy.kube.KubeClient;
import deploy.kube.KubeWriter;
import deploy.model.KubeObject;
import deploy.release.Ownership;
import deploy.util.Json;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The request that carries out an object's {@link Decision}. The dry run and the real write send the same one. */
public record WriteRequest(KubeClient client, ObjectChange change) {
    /** The object as the server would store it. One with nothing to change costs no request. */
    public KubeObject dryRun() {
        KubeObject result = send(client.dryRun(), false);
        Optional<String> conflict =
                change.mode().keepEdits() ? change.othersFields(result).conflict(change.mode()) : Optional.empty();
        if (conflict.isPresent()) {
            throw new WriteConflict(conflict.get());
        }
        return result;
    }

    /** @param conditional whether the request fails if the object has changed since it was read */
    public KubeObject send(KubeWriter writer, boolean conditional) {
        Decision decision = change.decision();
        KubeObject target = decision.target();
        KubeObject answer = switch (decision.verb()) {
            case NONE -> target;
            case CREATE -> writer.create(change.resource(), target);
            case PATCH -> {
                KubeObject live = change.live().orElseThrow();
                ObjectNode patch = MergePatch.between(live.json(), target.json());
                if (conditional) {
                    requireVersion(patch, live);
                }
                yield writer.mergePatch(change.resource(), target, patch);
            }
            case REPLACE -> {
                // Many kinds refuse a replacement without a resourceVersion, so even a dry run needs a current one.
                ObjectChange current = conditional ? change : reread();
                KubeObject live = current.live().or(change::live).orElseThrow();
                yield writer.replace(change.resource(), target.edit(json -> requireVersion(json, live)));
            }
        };
        if (decision.verb() != Decision.Verb.NONE) {
            // The answer is kept for the rest of the run, and is mostly what was sent.
            Json.shareEqualParts(answer.json(), target.json());
        }
        return answer;
    }

    private static void requireVersion(ObjectNode request, KubeObject live) {
        request.withObjectProperty("metadata").put("resourceVersion", live.resourceVersion());
    }

    /** Reads the live object again. One that has appeared since the plan is adopted, unless another release owns it. */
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
