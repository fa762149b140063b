package deploy.plan.check;

import deploy.graph.Route;
import deploy.graph.Services;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation;
import deploy.plan.fields.ObjectChange;
import deploy.release.OwnWebhooks;
import deploy.util.Json;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Tells whether the rest of a plan may cure what the server's dry run refused. Such a write is judged when it is applied. */
final class CurableRefusals {
    private final List<ObjectChange> writes;
    private final List<ObjectId> touched;

    /** What goes in before the manifest, and the objects whose spec changes. */
    private final List<KubeObject> changing;

    private final List<KubeObject> changingCrds;

    /** The subjects of the release's bindings, if the release changes any role or binding. */
    private final List<JsonNode> newlyEntitled;

    private final List<KubeObject> deletedFirst;
    private final Function<ApiException, Optional<String>> paramKind;

    /**
     * @param deletedFirst the live objects that are deleted before the apply
     * @param paramKind that of the ValidatingAdmissionPolicy behind a denial: "" for none, and empty if it is not known
     */
    CurableRefusals(
            Collection<ObjectChange> changes,
            List<KubeObject> earlier,
            List<KubeObject> deletedFirst,
            Function<ApiException, Optional<String>> paramKind) {
        this.writes = Lists.filter(changes, change -> !(Operation.Write.of(change) instanceof Operation.Unchanged));
        this.touched = Lists.concat(
                Lists.map(writes, ObjectChange::id), Lists.map(Lists.concat(earlier, deletedFirst), KubeObject::id));
        List<ObjectChange> newSpecs = Lists.filter(writes, each -> each.changes("/spec") || each.isTerminating());
        this.changing = Lists.concat(earlier, Lists.map(newSpecs, ObjectChange::desired));
        this.changingCrds = Lists.filter(changing, object -> object.is("CustomResourceDefinition"));
        List<KubeObject> declared = Lists.concat(earlier, Lists.map(changes, ObjectChange::desired));
        boolean changesRbac = Lists.any(earlier, CurableRefusals::isRbac)
                || Lists.any(
                        writes,
                        each -> isRbac(each.desired()) && (each.changes("/rules") || each.changes("/subjects")));
        this.newlyEntitled = changesRbac
                ? Lists.flatMap(Lists.filter(declared, CurableRefusals::isRbac), binding -> binding.items("/subjects"))
                : List.of();
        this.deletedFirst = deletedFirst;
        this.paramKind = paramKind;
    }

    private static boolean isRbac(KubeObject object) {
        return object.isAny("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding");
    }

    /** The ValidatingAdmissionPolicy behind a denial. Empty for a webhook's, and without the right to read policies. */
    static Optional<KubeObject> policyBehind(KubeClient client, ApiException denial) {
        try {
            return denial.admissionName().flatMap(name -> client.get(ApiResource.ADMISSION_POLICIES, "", name));
        } catch (ApiException cannotSee) {
            return Optional.empty();
        }
    }

    /** A policy, unlike a webhook, sees no other object than its parameters. */
    static Optional<String> paramKind(KubeClient client, ApiException denial) {
        return policyBehind(client, denial).map(policy -> policy.text("/spec/paramKind/kind"));
    }

    /** Whether the plan creates or changes the CRD of this object's kind. */
    boolean redefines(ObjectId id) {
        return id.isCustom() && Lists.any(changingCrds, crd -> crd.defines(id));
    }

    boolean mayCure(ObjectChange refused, ApiException error) {
        ObjectId id = refused.id();
        boolean newNamespace = others(id)
                .anyMatch(other -> other.is("Namespace") && other.name().equals(id.namespace()));
        boolean newLimits = others(id).anyMatch(other -> other.is("ResourceQuota") || other.is("LimitRange"));
        return switch (error.reason()) {
            case WEBHOOK_UNAVAILABLE, DRY_RUN_UNSUPPORTED -> true;
            case NAMESPACE_NOT_FOUND, NAMESPACE_TERMINATING -> newNamespace;
            case RBAC_DENIED -> newNamespace || Lists.any(newlyEntitled, subject -> mayBeDenied(subject, error));
            case QUOTA_EXCEEDED, QUOTA_REQUIREMENT ->
                newLimits || givingWay(id).findAny().isPresent();
            case ALREADY_ALLOCATED -> Lists.any(Services.addresses(refused.desired()), addressesOfOthers(id)::contains);
            case ADMISSION_DENIED -> newNamespace || mayPassAdmission(id, error);
            case NOT_FOUND, FORBIDDEN ->
                newNamespace
                        || newLimits
                        || (id.is("PriorityClass") && givingWay(id).findAny().isPresent())
                        || changesStorageClassOf(refused.after())
                        || others(id).anyMatch(other -> isNamed(other, id, error));
            default -> false;
        };
    }

    /** The denial names the user, but not the user's groups. */
    private static boolean mayBeDenied(JsonNode subject, ApiException denial) {
        String kind = Json.text(subject, "/kind");
        String name = (kind.equals("User") ? "User \"" : ":") + Json.text(subject, "/name") + "\" cannot ";
        return kind.equals("Group") || denial.messageWithoutSubject().contains(name);
    }

    /** The server refuses to grow a PVC until its StorageClass allows that, and does not name the class. */
    private boolean changesStorageClassOf(KubeObject pvc) {
        return pvc.is("PersistentVolumeClaim")
                && Lists.any(
                        writes,
                        each -> each.id().is("StorageClass")
                                && each.id().name().equals(pvc.text("/spec/storageClassName"))
                                && each.changes("/allowVolumeExpansion"));
    }

    /** A policy sees only its parameters. A webhook may look at anything, as one does that wants a PDB for each Deployment. */
    private boolean mayPassAdmission(ObjectId id, ApiException denial) {
        if (others(id).anyMatch(ObjectId::isAdmissionConfig)) {
            return true;
        }
        Optional<String> parameters = paramKind.apply(denial);
        if (parameters.isPresent()) {
            return others(id).anyMatch(other -> other.kind().equals(parameters.get()));
        }

        Predicate<KubeObject> isSetting =
                other -> !id.equals(other.id()) && !other.podSpec().isObject();
        boolean namesOther = others(id).anyMatch(other -> isNamed(other, id, denial));
        return !deletedFirst.isEmpty() || namesOther || Lists.any(changing, isSetting);
    }

    private Stream<ObjectId> others(ObjectId id) {
        return touched.stream().filter(other -> !other.equals(id));
    }

    Set<String> addressesOfOthers(ObjectId service) {
        return Set.copyOf(Lists.flatMap(givingWay(service).toList(), Services::addresses));
    }

    /** The live objects of the same kind that may give up a port or a share of a quota. */
    private Stream<KubeObject> givingWay(ObjectId id) {
        return Stream.concat(writes.stream().flatMap(change -> change.live().stream()), deletedFirst.stream())
                .filter(old -> old.kind().equals(id.kind()) && !old.id().equals(id));
    }

    /** Charts give many objects one name, so the refused object's own name points at another only with its kind. */
    private static boolean isNamed(ObjectId other, ObjectId refused, ApiException error) {
        if (!error.names(other.name())) {
            return false;
        }
        String text = error.messageWithoutSubject().replace(" ", "").toLowerCase(Locale.ROOT);
        return !other.name().equals(refused.name())
                || text.contains(other.kind().toLowerCase(Locale.ROOT));
    }

    /** The leaving objects that the server's refusal shows to be in the way of the new one. */
    List<KubeObject> inTheWay(List<KubeObject> leaving, ObjectChange refused, ApiException error) {
        Optional<QuotaRefusal> quota = QuotaRefusal.of(error);
        if (quota.isEmpty()) {
            return Lists.filter(leaving, old -> isObjectedTo(old, refused, error));
        }
        Predicate<KubeObject> counted =
                object -> object.kind().equals(refused.id().kind())
                        && object.namespace().equals(refused.id().namespace())
                        && quota.get().shareOf(object) > 0;
        List<KubeObject> created =
                Lists.map(Lists.filter(writes, each -> each.live().isEmpty()), ObjectChange::desired);
        List<KubeObject> holders = Lists.filter(leaving, counted);
        return quota.get().isCuredBy(holders, Lists.filter(created, counted)) ? holders : List.of();
    }

    private static boolean isObjectedTo(KubeObject old, ObjectChange refused, ApiException error) {
        if (error.admissionName().filter(name -> OwnWebhooks.defines(old, name)).isPresent()) {
            return true;
        }
        List<String> names = new ArrayList<>(new Route(old).hosts());
        names.retainAll(new Route(refused.desired()).hosts());
        names.addAll(List.of(old.namespace() + "/" + old.name(), "\"" + old.name() + "\"", "'" + old.name() + "'"));
        return old.kind().equals(refused.id().kind())
                && error.reason() == ApiException.Reason.ADMISSION_DENIED
                && names.stream().anyMatch(error::names);
    }
}
