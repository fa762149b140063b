package deploy.plan.drift;

import deploy.kube.OpenApiSchemas;
import deploy.kube.OpenApiSchemas.Schema;
import deploy.model.KubeObject;
import deploy.plan.diff.Comparison;
import deploy.plan.diff.Diff;
import deploy.plan.diff.Difference;
import deploy.plan.fields.FieldManager;
import deploy.plan.fields.FieldOwners;
import deploy.plan.fields.HandEdits;
import deploy.plan.fields.ObjectChange;
import deploy.report.DriftReport;
import deploy.report.DriftReport.Edit;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Finds the fields of one live object that are not as its revision declared them, and who changed each. */
record FieldDrift(ObjectChange change, OpenApiSchemas schemas, Diff diff) {
    /** @param byControllers the declared fields that a controller has changed */
    record Found(List<Edit> drift, List<Edit> byControllers) {}

    /** One field that the cluster has otherwise. The manager is empty if the server has recorded none. */
    private record Drifted(Difference place, Optional<FieldManager> manager) {
        boolean isByController() {
            return manager.filter(found -> !found.isPerson() && !found.isHelm()).isPresent();
        }
    }

    Found find() {
        KubeObject live = change.live().orElseThrow();
        KubeObject declared = change.restored();
        List<Drifted> drifted = Lists.mapPresent(Comparison.PLAIN.of(declared, live), place -> attribute(place, live));
        List<HandEdits.Addition> additions = change.othersFields(declared).staying();
        if (drifted.isEmpty() && additions.isEmpty()) {
            return new Found(List.of(), List.of());
        }
        Diff.View view = diff.view(declared, live);
        List<Edit> added = Lists.map(
                additions,
                each -> new Edit(
                        each.path(),
                        DriftReport.Change.ADDED,
                        view.show(each.path(), MissingNode.getInstance(), each.value()),
                        each.manager().name(),
                        each.manager().time()));
        return new Found(
                Lists.concat(
                        Lists.map(Lists.filter(drifted, each -> !each.isByController()), each -> edit(each, view)),
                        added),
                Lists.map(Lists.filter(drifted, Drifted::isByController), each -> edit(each, view)));
    }

    private static Edit edit(Drifted drifted, Diff.View view) {
        Difference place = drifted.place();
        DriftReport.Change change = place.before().isMissingNode()
                ? DriftReport.Change.ADDED
                : isRemoval(place) ? DriftReport.Change.REMOVED : DriftReport.Change.CHANGED;
        FieldManager manager = drifted.manager().orElse(new FieldManager("", ""));
        return new Edit(place.path(), change, view.show(place), manager.name(), manager.time());
    }

    private static boolean isRemoval(Difference place) {
        return place.after().isMissingNode()
                || (place.after().isArray()
                        && place.after().size() < place.before().size());
    }

    /** Empty if the server or an admission webhook made the difference when the revision was applied. */
    private Optional<Drifted> attribute(Difference place, KubeObject live) {
        List<FieldManager> managers = Lists.sorted(place.managersIn(live), Comparator.comparing(FieldManager::time));
        Optional<FieldManager> other =
                Lists.last(managers, FieldManager::isPerson).or(() -> Lists.last(managers, each -> !each.isHelm()));
        if (other.isEmpty() && isFromLaterRevision(place)) {
            return Optional.of(new Drifted(place, Lists.last(managers, any -> true)));
        }
        // A value that Helm still owns was changed by admission.
        boolean asApplied = other.isEmpty()
                && ((!managers.isEmpty() && !isRemoval(place))
                        || (place.path().startsWith("spec") && hasSpecAsInstalled(live)));
        return asApplied || isServersOwn(place, live) ? Optional.empty() : Optional.of(new Drifted(place, other));
    }

    /** A spec in its first generation was never edited, unless a person made the object anew, as kubectl replace --force does. */
    private static boolean hasSpecAsInstalled(KubeObject live) {
        return live.generation() == 1
                && Lists.none(FieldOwners.of(live).field("spec").managers(), FieldManager::isPerson);
    }

    private boolean isFromLaterRevision(Difference place) {
        JsonNode good = place.in(change.desired().json());
        return !place.path()
                        .matches(
                                "(?s)metadata\\.(annotations|labels)(\\.meta\\.helm\\.sh/.*|\\.app\\.kubernetes\\.io/managed-by)?")
                && Lists.any(change.lastApplied().declarations(), declared -> !Json.same(place.in(declared), good));
    }

    /** The server drops a field that its schema lacks, and fills in defaults. An operator's update drops its zero values. */
    private boolean isServersOwn(Difference place, KubeObject live) {
        if (!place.before().isMissingNode() && !place.after().isMissingNode()) {
            return false;
        }
        if (live.id().isCustom() && place.after().isMissingNode() && Json.contains(place.after(), place.before())) {
            return true;
        }
        Optional<Schema> schema = Optional.of(schemas.of(live));
        for (Difference.Step step : place.steps()) {
            schema = schema.flatMap(parent ->
                    step instanceof Difference.Key key ? parent.field(key.name()) : Optional.of(parent.item()));
        }
        return schema.isEmpty()
                || (place.before().isMissingNode() && schema.get().hasDefault(place.after()));
    }
}
