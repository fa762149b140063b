package deploy.action;

import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.model.ObjectId;
import deploy.plan.delete.BoundPvcs;
import deploy.release.History;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.util.Lists;
import deploy.util.Pairing;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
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
    private record Versions(KubeObject rendered, KubeObject again, KubeObject failed) {}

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
        List<Versions> generated = new ArrayList<>();
        for (KubeObject object : objects) {
            KubeObject second = again.getOrDefault(object, object);
            KubeObject old = earlier.get(object);
            // An object that the chart renamed is another object, unless the name itself is generated.
            if (old != null
                    && !second.equals(object)
                    && (old.name().equals(object.name()) || !second.name().equals(object.name()))) {
                generated.add(new Versions(object, second, old));
            }
        }
        if (generated.stream()
                .noneMatch(each -> lasting.contains(
                        each.failed.inNamespace(rendered.namespace()).id()))) {
            return rendered;
        }
        GeneratedFields fields = new GeneratedFields();
        generated.forEach(each -> fields.learn(each.rendered, each.again, each.failed));
        Map<KubeObject, KubeObject> restored = new HashMap<>();
        generated.forEach(each -> restored.put(each.rendered, fields.restore(each.rendered, each.again, each.failed)));
        boolean newConfig = Lists.any(
                earlier.entrySet(),
                pair -> pair.getKey().isAny("ConfigMap", "Secret")
                        && !restored.getOrDefault(pair.getKey(), pair.getKey())
                                .json()
                                .equals(pair.getValue().json()));
        restored.replaceAll((fresh, old) -> withNewIdentity(old, fresh, newConfig));
        context.events()
                .warn(
                        "keeping the values that the chart generated for the failed install, in "
                                + Words.some(Lists.map(generated, each -> each.failed.id()))
                                + ", since data or a hook's work depends on them. To get new ones, uninstall the release and delete its PVCs");
        return rendered.withObjects(object -> restored.getOrDefault(object, object));
    }

    /** A Job runs again only under its new name, and pods read a corrected config only if its checksum annotation changes. */
    private static KubeObject withNewIdentity(KubeObject restored, KubeObject fresh, boolean newConfig) {
        return restored.edit(json -> {
            if (fresh.isAny("Job", "Pod") && !fresh.name().isEmpty()) {
                json.withObjectProperty("metadata").put("name", fresh.name());
            }
            if (newConfig && fresh.at("/spec/template/metadata/annotations").isObject()) {
                json.withObject("/spec/template/metadata")
                        .set("annotations", fresh.at("/spec/template/metadata/annotations"));
            }
        });
    }

    private static List<KubeObject> objectsOf(Release release) {
        return Lists.concat(Manifest.objects(release.manifest()), release.hookObjects());
    }

    /** What the tries last put into the cluster. A record also holds hooks that were rendered and never ran. */
    private List<KubeObject> failedObjects() {
        History readable = new History(
                Lists.filter(retry.tries(), each -> each.releaseIfReadable().isPresent()));
        Optional<Revision> applied = readable.last(
                        each -> each.recoveryState().stage().wroteObjects())
                .or(readable::latest);
        List<KubeObject> objects =
                new ArrayList<>(applied.map(each -> objectsOf(each.release())).orElse(List.of()));
        retry.hooksThatRan().forEach(hook -> objects.addAll(0, hook.objects()));
        return objects;
    }

    /** The objects whose values live on: in a bound PVC, in the work of an install hook, or in pods that read such a hook. */
    private Set<ObjectId> lastingInputs(List<KubeObject> failed, String namespace) {
        BoundPvcs pvcs = new BoundPvcs(context);
        Stream<KubeObject> withData = failed.stream()
                .map(object -> object.inNamespace(namespace))
                .filter(object -> pvcs.mountedBy(new Workload(object)).findAny().isPresent()
                        || (object.id().isCustom() && pvcs.areHeldBy(object)));
        Stream<KubeObject> succeeded = retry.hooksThatRan().stream()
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
