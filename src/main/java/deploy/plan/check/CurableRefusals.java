package deploy.plan.check;

import deploy.graph.Route;
import deploy.graph.Services;
import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.fields.ObjectChange;
import deploy.release.OwnWebhooks;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells whether the rest of a plan may cure what the server's dry run refused. Such a write is judged when it is applied. */
final class CurableRefusals {
    private final List<ObjectChange> writes;
    private final List<KubeObject> earlier;
    private final List<KubeObject> deletedFirst;
    private final Function<ApiException, Optional<String>> paramKind;

    /**
     * @param deletedFirst the live objects that are deleted before the apply
     * @param paramKind that of the ValidatingAdmissionPolicy behind a denial: "" for none, and empty if it is not known
     */
    CurableRefusals(
            List<ObjectChange> changes,
            List<KubeObject> earlier,
            List<KubeObject> deletedFirst,
            Function<ApiException, Optional<String>> paramKind) {
        this.writes = changes.stream()
                .filter(change -> !(Operation.Write.of(change) instanceof Operation.Unchanged))
                .toList();
        this.earlier = earlier;
        this.deletedFirst = deletedFirst;
        this.paramKind = paramKind;
    }

    /** Whether the plan creates or changes the CRD of this object's kind. */
    boolean redefines(ObjectId id) {
        return id.isCustom()
                && (earlier.stream().anyMatch(object -> object.defines(id))
                        || writes.stream().anyMatch(change -> change.desired().defines(id) && changesSpec(change)));
    }

    boolean mayCure(ObjectChange refused, ApiException error) {
        ObjectId id = refused.id();
        boolean newNamespace = others(id)
                .anyMatch(other -> other.is("Namespace") && other.name().equals(id.namespace()));
        boolean newLimits = others(id).anyMatch(other -> other.is("ResourceQuota") || other.is("LimitRange"));
        return switch (error.reason()) {
            case WEBHOOK_UNAVAILABLE, DRY_RUN_UNSUPPORTED -> true;
            case NAMESPACE_NOT_FOUND, NAMESPACE_TERMINATING, RBAC_DENIED -> newNamespace;
            case QUOTA_EXCEEDED, QUOTA_REQUIREMENT ->
                newLimits || givingWay(id).findAny().isPresent();
            case ALREADY_ALLOCATED ->
                givingWay(id)
                        .anyMatch(old ->
                                !Collections.disjoint(Services.addresses(refused.desired()), Services.addresses(old)));
            case ADMISSION_DENIED -> newNamespace || mayPassAdmission(id, error);
            case NOT_FOUND, FORBIDDEN ->
                newNamespace
                        || newLimits
                        || (id.is("PriorityClass") && givingWay(id).findAny().isPresent())
                        || others(id).anyMatch(other -> isNamed(other, id, error));
            default -> false;
        };
    }

    /** A policy sees only its parameters. A webhook may look at anything, as one does that wants a PDB for each Deployment. */
    private boolean mayPassAdmission(ObjectId id, ApiException denial) {
        return others(id).anyMatch(ObjectId::isAdmissionConfig)
                || paramKind
                        .apply(denial)
                        .map(kind -> others(id).anyMatch(other -> other.kind().equals(kind)))
                        .orElseGet(() -> !deletedFirst.isEmpty()
                                || others(id).anyMatch(other -> isNamed(other, id, denial))
                                || earlier.stream()
                                        .anyMatch(object -> !object.podSpec().isObject())
                                || writes.stream()
                                        .anyMatch(other -> !other.id().equals(id)
                                                && !other.desired().podSpec().isObject()
                                                && changesSpec(other)));
    }

    private static boolean changesSpec(ObjectChange change) {
        return change.changes("/spec")
                || change.live().filter(KubeObject::isTerminating).isPresent();
    }

    private Stream<ObjectId> others(ObjectId id) {
        return Stream.concat(
                        writes.stream().map(ObjectChange::id),
                        Stream.concat(earlier.stream(), deletedFirst.stream()).map(KubeObject::id))
                .filter(other -> !other.equals(id));
    }

    /** The live objects of the same kind that may give up a port or a share of a quota. */
    private Stream<KubeObject> givingWay(ObjectId id) {
        return Stream.concat(writes.stream().flatMap(change -> change.live().stream()), deletedFirst.stream())
                .filter(old -> old.kind().equals(id.kind()) && !old.id().equals(id));
    }

    /** Charts give many objects one name, so the refused object's own name points at another only with its kind. */
    private static boolean isNamed(ObjectId other, ObjectId refused, ApiException error) {
        return error.names(other.name())
                && (!other.name().equals(refused.name())
                        || error.messageWithoutSubject()
                                .replace(" ", "")
                                .toLowerCase(Locale.ROOT)
                                .contains(other.kind().toLowerCase(Locale.ROOT)));
    }

    /** Whether the server's refusal shows that this leaving object is in the way of the new one. */
    static boolean isInTheWay(KubeObject old, ObjectChange refused, ApiException error) {
        boolean sameKind = old.kind().equals(refused.id().kind());
        if (error.isOverQuota()) {
            return sameKind && old.namespace().equals(refused.id().namespace());
        }
        if (error.admissionName().filter(name -> OwnWebhooks.defines(old, name)).isPresent()) {
            return true;
        }
        return error.reason() == ApiException.Reason.ADMISSION_DENIED
                && sameKind
                && (error.names(old.namespace() + "/" + old.name())
                        || error.names("\"" + old.name() + "\"")
                        || error.names("'" + old.name() + "'")
                        || new Route(old)
                                .hosts().stream()
                                        .filter(new Route(refused.desired()).hosts()::contains)
                                        .anyMatch(error::names));
    }
}
