package deploy.action;

import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.model.ObjectId;
import deploy.plan.delete.BoundPvcs;
import deploy.release.Hook;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.util.Lists;
import deploy.util.Pairing;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides where the retry of a failed install gets the values that its chart generates, such as passwords and
 * certificates. They all come from one render, so that a value and what is derived from it agree. A field counts as
 * generated if two renders disagree on it.
 */
record GeneratedValues(RunContext context, InstallRetry retry) {
    /** One object in this render, in a second render, and in the failed revision. */
    private record Versions(KubeObject rendered, KubeObject again, KubeObject failed) {
        boolean isGenerated() {
            return !rendered.json().equals(again.json());
        }
    }

    private static final List<BiPredicate<KubeObject, KubeObject>> SAME_OBJECT = List.of(
            (one, other) -> one.id().equals(other.id()) && one.source().equals(other.source()),
            (one, other) -> one.id().equals(other.id()),
            (one, other) -> one.kind().equals(other.kind()) && one.source().equals(other.source()));

    /** Returns the release with the failed revision's generated values if something that outlived it depends on them. */
    Release choose(Release rendered, Supplier<Release> renderAgain) {
        List<KubeObject> failed = failedObjects();
        Set<ObjectId> lasting = lastingInputs(failed, rendered.namespace());
        if (lasting.isEmpty()) {
            return rendered;
        }
        List<KubeObject> objects = objectsOf(rendered);
        IdentityHashMap<KubeObject, KubeObject> again = Pairing.of(objects, objectsOf(renderAgain.get()), SAME_OBJECT);
        IdentityHashMap<KubeObject, KubeObject> earlier = Pairing.of(objects, failed, SAME_OBJECT);
        List<Versions> generated = objects.stream()
                .filter(object -> again.containsKey(object) && earlier.containsKey(object))
                .map(object -> new Versions(
                        object, Objects.requireNonNull(again.get(object)), Objects.requireNonNull(earlier.get(object))))
                .filter(Versions::isGenerated)
                // An object that the chart renamed is another object, unless the name itself is generated.
                .filter(each -> each.rendered.name().equals(each.failed.name())
                        || !each.rendered.name().equals(each.again.name()))
                .toList();
        if (generated.stream()
                .noneMatch(each -> lasting.contains(
                        each.failed.inNamespace(rendered.namespace()).id()))) {
            return rendered;
        }
        GeneratedFields fields = new GeneratedFields();
        generated.forEach(each -> fields.learn(each.rendered, each.again, each.failed));
        Map<KubeObject, KubeObject> restored = new HashMap<>();
        generated.forEach(each -> restored.put(each.rendered, fields.restore(each.rendered, each.again, each.failed)));
        context.events()
                .step("Keeping the values that the chart generated for the failed install, in "
                        + Words.some(
                                generated.stream().map(each -> each.failed.id()).toList()));
        return rendered.withObjects(object -> restored.getOrDefault(object, object));
    }

    private static List<KubeObject> objectsOf(Release release) {
        return Lists.concat(Manifest.objects(release.manifest()), release.hookObjects());
    }

    /** What the tries last put into the cluster. A record also holds hooks that were rendered and never ran. */
    private List<KubeObject> failedObjects() {
        List<Revision> newestFirst = new ArrayList<>(retry.tries().stream()
                .filter(each -> each.releaseIfReadable().isPresent())
                .toList());
        Collections.reverse(newestFirst);
        Stream<KubeObject> ran = newestFirst.stream()
                .flatMap(revision -> revision.hooks().stream())
                .filter(Hook::hasStarted)
                .flatMap(hook -> hook.objects().stream());
        Optional<Revision> applied = newestFirst.stream()
                .filter(revision -> revision.recoveryState().stage().wroteObjects())
                .findFirst()
                .or(() -> newestFirst.stream().findFirst());
        return Stream.concat(ran, applied.stream().flatMap(revision -> objectsOf(revision.release()).stream()))
                .toList();
    }

    /** The objects whose values live on: in a bound PVC, in the work of an install hook, or in pods that read such a hook. */
    private Set<ObjectId> lastingInputs(List<KubeObject> failed, String namespace) {
        BoundPvcs pvcs = new BoundPvcs(context);
        Stream<KubeObject> withData = failed.stream()
                .map(object -> object.inNamespace(namespace))
                .filter(object -> pvcs.mountedBy(new Workload(object)).findAny().isPresent()
                        || (object.id().isCustom() && pvcs.areHeldBy(object)));
        Stream<KubeObject> succeeded = retry.tries().stream()
                .flatMap(revision -> revision.hooks().stream())
                .filter(hook -> hook.hasSucceeded() && hook.runsOn("pre-install", "post-install"))
                .filter(hook -> retry.followsRemoval() ? hook.runsPods() : !hook.runsOn("pre-upgrade", "post-upgrade"))
                .flatMap(hook -> hook.objects().stream())
                .map(object -> object.inNamespace(namespace));
        return Stream.concat(withData, succeeded)
                .flatMap(object -> Stream.concat(
                        Stream.of(object.id()), Reference.in(object).stream().map(Reference::target)))
                .collect(Collectors.toSet());
    }
}
