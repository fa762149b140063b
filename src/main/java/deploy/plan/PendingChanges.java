package deploy.plan;

import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.delete.Successors;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All that a release creates, changes or deletes. A dry run sees none of it, so it may refuse what will be accepted.
 *
 * @param coming the changes that write something, and what goes in ahead of them
 * @param going live objects that will be deleted
 */
public record PendingChanges(List<ObjectChange> coming, List<KubeObject> going) {
    /** What admission webhooks say of a host, path or name that another object has. They have no code for it. */
    private static final Pattern TAKEN =
            Pattern.compile("already (allocated|defined|exists|in use|used|claimed)|conflict");

    boolean redefines(ObjectId id) {
        return id.isCustom()
                && coming.stream().anyMatch(change -> change.desired().defines(id) && changesSpec(change));
    }

    /** @param paramKind of the ValidatingAdmissionPolicy that denied it: "" for none, empty if that is not known */
    public boolean mayCure(ApplyError refusal, Supplier<Optional<String>> paramKind) {
        ObjectId id = refusal.change().id();
        ApiException error = refusal.error();
        boolean newNamespace = coming.stream()
                .map(ObjectChange::id)
                .anyMatch(other -> other.is("Namespace") && other.name().equals(id.namespace()));
        return switch (error.reason()) {
            case WEBHOOK_UNAVAILABLE, DRY_RUN_UNSUPPORTED -> true;
            case NAMESPACE_NOT_FOUND, NAMESPACE_TERMINATING, RBAC_DENIED -> newNamespace;
            case QUOTA_EXCEEDED, QUOTA_REQUIREMENT ->
                changesLimits(id) || predecessors(id).findAny().isPresent();
            case ALREADY_ALLOCATED ->
                predecessors(id)
                        .anyMatch(old -> !Collections.disjoint(
                                Successors.addresses(refusal.change().desired()), Successors.addresses(old)));
            case ADMISSION_DENIED ->
                newNamespace || mayPassAdmission(id, error.denial().orElse(""), paramKind);
            case NOT_FOUND, FORBIDDEN ->
                newNamespace
                        || changesLimits(id)
                        || (id.is("PriorityClass") && predecessors(id).findAny().isPresent())
                        || others(id).anyMatch(other -> mentions(error.messageWithoutSubject(), other, id));
            default -> false;
        };
    }

    /** A webhook may look at anything and need not say at what, as one does that wants a budget for each Deployment. */
    private boolean mayPassAdmission(ObjectId id, String denial, Supplier<Optional<String>> paramKind) {
        if (others(id).anyMatch(other -> other.group().equals("admissionregistration.k8s.io"))) {
            return true;
        }
        return paramKind
                .get()
                .map(kind -> others(id).anyMatch(other -> other.kind().equals(kind)))
                .orElseGet(() -> (TAKEN.matcher(denial).find()
                                && predecessors(id).findAny().isPresent())
                        || others(id).anyMatch(other -> mentions(denial, other, id))
                        || coming.stream()
                                .anyMatch(other -> !other.id().equals(id)
                                        && !other.desired().podSpec().isObject()
                                        && changesSpec(other)));
    }

    private static boolean changesSpec(ObjectChange change) {
        return change.live()
                .map(live -> live.isTerminating()
                        || !Json.contains(live.at("/spec"), change.desired().at("/spec")))
                .orElse(true);
    }

    private boolean changesLimits(ObjectId id) {
        return others(id).anyMatch(other -> other.is("ResourceQuota") || other.is("LimitRange"));
    }

    private Stream<ObjectId> others(ObjectId id) {
        return Stream.concat(
                        coming.stream().map(ObjectChange::id), going.stream().map(KubeObject::id))
                .filter(other -> !other.equals(id));
    }

    /** Those that may give up a port, a path or a share of a quota. */
    private Stream<KubeObject> predecessors(ObjectId id) {
        return Stream.concat(coming.stream().flatMap(change -> change.live().stream()), going.stream())
                .filter(old -> old.kind().equals(id.kind()) && !old.id().equals(id));
    }

    /** Charts give many objects one name, so the refused object's own name points at another only with its kind. */
    private static boolean mentions(String reason, ObjectId other, ObjectId refused) {
        boolean named = reason.contains(other.name())
                && Pattern.compile("(?<![\\w.-])" + Pattern.quote(other.name()) + "(?![\\w-])")
                        .matcher(reason)
                        .find();
        return named
                && (!other.name().equals(refused.name()) || squeezed(reason).contains(squeezed(other.kind())));
    }

    private static String squeezed(String text) {
        return text.toLowerCase(Locale.ROOT).replace(" ", "");
    }
}
