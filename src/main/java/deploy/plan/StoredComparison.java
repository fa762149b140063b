package deploy.plan;

import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.kube.SecretLookups;
import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.model.ObjectId;
import deploy.plan.diff.Diff;
import deploy.plan.diff.HookChanges;
import deploy.plan.diff.KeyChanges;
import deploy.release.Release;
import deploy.release.Revision;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Item;
import deploy.util.Lists;
import deploy.util.Parallel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares two stored revisions as they were declared, and reports that as a plan from one to the other. */
public record StoredComparison(RunContext context, Diff diff) {
    /** @param tests whether a changed test hook counts */
    public PlanReport between(Revision from, Revision to, boolean tests) {
        List<Release> releases = Parallel.map(List.of(from, to), Revision::release);
        Map<ObjectId, KubeObject> before = objects(from);
        Map<ObjectId, KubeObject> after = objects(to);
        List<Item> items = new ArrayList<>();
        after.forEach((id, object) -> {
            KubeObject old = before.get(id);
            if (old == null) {
                items.add(Item.plain(id, Action.CREATE, "")
                        .with(diff.created(object))
                        .leadingWith(KeyChanges.between(Optional.empty(), object)));
            } else if (!old.content().equals(object.content())) {
                items.add(Item.plain(id, Action.UPDATE, "")
                        .with(diff.between(old, object))
                        .leadingWith(KeyChanges.between(Optional.of(old), object)));
            }
        });
        int unchanged = after.size() - items.size();
        Lists.filter(before.keySet(), id -> !after.containsKey(id))
                .forEach(id -> items.add(Item.plain(id, Action.DELETE, "")));
        Set<String> events = new HashSet<>(Lists.concat(
                HookChanges.LATER_EVENTS, List.of("pre-install", "post-install"), tests ? List.of("test") : List.of()));
        Release next = releases.get(1);
        items.addAll(Lists.map(
                HookChanges.between(Optional.of(releases.get(0)), next, events), new PlanPrinter(diff)::hook));
        return PlanReport.between(next.name(), next.namespace(), from.number(), to.number(), items, unchanged);
    }

    /** Also teaches the redactor all that the revision may have copied a password from. */
    private Map<ObjectId, KubeObject> objects(Revision revision) {
        Release release = revision.release();
        List<KubeObject> declared = Manifest.objects(release.manifest());
        context.discovery().prefetch(Set.copyOf(Lists.map(declared, KubeObject::apiVersion)));
        RestMapper mapper = new RestMapper(context.discovery(), declared);
        Map<ObjectId, KubeObject> objects = new LinkedHashMap<>();
        for (KubeObject object : declared) {
            ApiResource resource = mapper.exact(object).orElseGet(() -> RestMapper.notServedYet(object));
            KubeObject prepared = Normaliser.prepare(object, resource, release.namespace());
            objects.put(prepared.id(), prepared);
        }
        List<KubeObject> hooks = Lists.map(revision.hookObjects(), hook -> hook.inNamespace(release.namespace()));
        diff.redactor().learn(Lists.concat(objects.values(), hooks));
        diff.redactor().learnSupplied(release.config());
        SecretLookups.redact(
                Lists.concat(
                        revision.recoveryState().lookups(),
                        ChangePlanner.secretsOf(List.copyOf(objects.values()), hooks)
                                .keySet()),
                context);
        return objects;
    }
}
