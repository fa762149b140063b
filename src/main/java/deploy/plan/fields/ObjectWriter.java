package deploy.plan.fields;

import deploy.kube.ApiException;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.release.Ownership;
import deploy.util.DeployException;
import deploy.util.Words;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Carries out the {@link Decision} for one object, or asks the server what that would give. */
public final class ObjectWriter {
    /**
     * @param force Helm's --force: replace objects instead of patching them
     * @param keepEdits --force-conflicts=false: refuse to overwrite what a person has set
     */
    public record Options(boolean force, boolean keepEdits) {
        public static final Options PLAIN = new Options(false, false);
    }

    /** A write that deploy itself will not make. */
    public static final class Conflict extends DeployException {
        public Conflict(String message) {
            super(message);
        }
    }

    /** An object that changes faster than it can be read is patched without a precondition after this, as Helm always does. */
    private static final int MOST_CONDITIONAL_TRIES = 5;

    private static final int MOST_TRIES = 20;

    private final Options options;

    public ObjectWriter(Options options) {
        this.options = options;
    }

    public Decision decide(ObjectChange change) {
        return Decision.of(change, options.force());
    }

    /** The object as the server would store it. One with nothing to change costs no request. */
    public KubeObject dryRun(KubeClient client, ObjectChange change, Decision decision) {
        KubeObject result = send(client.dryRun(), change, decision, false);
        List<Overwrite> edits = change.live().filter(live -> options.keepEdits()).stream()
                .flatMap(live -> Overwrite.between(live, result).stream())
                .filter(Overwrite::byPerson)
                .toList();
        if (!edits.isEmpty()) {
            throw new Conflict("conflict: the chart would overwrite " + Words.some(edits)
                    + ", which --force-conflicts=false forbids");
        }
        return result;
    }

    /** Decides anew whenever the object has changed since it was read. */
    public KubeObject write(KubeClient client, ObjectChange planned) {
        ObjectChange change = planned;
        for (int tries = 1; ; tries++) {
            Decision decision = decide(change);
            try {
                if (options.keepEdits() && change.live().isPresent()) {
                    dryRun(client, change, decision);
                }
                return send(client, change, decision, tries <= MOST_CONDITIONAL_TRIES);
            } catch (ApiException e) {
                boolean moved =
                        e.isConflict() || (e.isNotFound() && change.live().isPresent());
                if (!moved || tries == MOST_TRIES) {
                    throw e;
                }
                change = reread(client, change);
            }
        }
    }

    private static KubeObject send(KubeClient client, ObjectChange change, Decision decision, boolean conditional) {
        KubeObject target = decision.target();
        return switch (decision.verb()) {
            case NONE -> target;
            case CREATE -> client.create(change.resource(), target);
            case PATCH -> {
                KubeObject live = change.live().orElseThrow();
                ObjectNode patch = MergePatch.between(live.json(), target.json());
                if (conditional) {
                    patch.withObjectProperty("metadata").put("resourceVersion", live.resourceVersion());
                }
                yield client.mergePatch(change.resource(), target, patch);
            }
            case REPLACE -> {
                // Many kinds refuse a replacement without a resourceVersion, so even a dry run needs a current one.
                KubeObject live = (conditional ? change : reread(client, change))
                        .live()
                        .or(change::live)
                        .orElseThrow();
                yield client.replace(
                        change.resource(),
                        target.edit(json ->
                                json.withObjectProperty("metadata").put("resourceVersion", live.resourceVersion())));
            }
        };
    }

    /** What has appeared under the name since the plan is taken, unless another release has claimed it. */
    private static ObjectChange reread(KubeClient client, ObjectChange change) {
        Optional<KubeObject> live = client.get(
                change.resource(), change.id().namespace(), change.id().name());
        String planned = change.live().map(Ownership::releaseOf).orElse("");
        String owner = live.map(Ownership::releaseOf).orElse("");
        if (!owner.isEmpty() && !owner.equals(planned) && !owner.equals(Ownership.releaseOf(change.desired()))) {
            throw new Conflict("it has just been taken by the release " + owner);
        }
        return change.withLive(live);
    }
}
