package deploy.plan;

import deploy.apply.fields.Change;
import deploy.kube.ApiException;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.prune.PruneCandidate;
import deploy.prune.PruneTiming;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All that a release creates, changes or deletes. A dry run sees none of it, so it may refuse what will be accepted.
 *
 * @param coming objects as they will be
 * @param going live objects that will change or go
 */
record PendingChanges(List<KubeObject> coming, List<KubeObject> going) {
    private static final Pattern TAKEN =
            Pattern.compile("already (allocated|defined|exists|in use|used|claimed)|conflict");
    private static final Pattern SUBJECT = Pattern.compile("^\\S+ \"[^\"]*\" is (forbidden|invalid): ");

    static PendingChanges of(List<Change> moving, List<KubeObject> beforehand, List<PruneCandidate> stale) {
        List<KubeObject> coming = new ArrayList<>(beforehand);
        List<KubeObject> going = new ArrayList<>();
        for (Change change : moving) {
            coming.add(change.desired());
            change.live().ifPresent(going::add);
        }
        stale.forEach(each -> going.add(each.live()));
        return new PendingChanges(coming, going);
    }

    boolean redefines(ObjectId id) {
        return coming.stream().anyMatch(other -> other.defines(id));
    }

    boolean mayCure(ApplyError refusal) {
        ObjectId id = refusal.change().id();
        ApiException error = refusal.error();
        String reason = SUBJECT.matcher(error.getMessage()).replaceFirst("");
        boolean byAdmission = reason.contains("denied the request") || reason.contains("denied request");
        boolean aboutOthers = byAdmission || error.isNotFound() || error.isForbidden();
        if (error.isWebhookDown() || (aboutOthers && bringsNamespace(id.namespace()))) {
            return true;
        }
        if (error.lacksRight()) {
            return false;
        }
        if (redefines(id)) {
            return true;
        }
        if (error.isForbidden() && reason.contains("quota")) {
            return others(id).anyMatch(other -> other.is("ResourceQuota") || other.is("LimitRange"))
                    || predecessors(id).findAny().isPresent();
        }
        boolean taken = TAKEN.matcher(reason).find();
        if (taken && id.is("Service") && !byAdmission) {
            Set<String> wanted = PruneTiming.addresses(refusal.change().desired());
            return predecessors(id).anyMatch(old -> !Collections.disjoint(wanted, PruneTiming.addresses(old)));
        }
        if (taken
                && (byAdmission || id.is("PriorityClass"))
                && predecessors(id).findAny().isPresent()) {
            return true;
        }
        if (byAdmission && others(id).anyMatch(other -> other.group().equals("admissionregistration.k8s.io"))) {
            return true;
        }
        return aboutOthers && others(id).anyMatch(other -> mentions(reason, other, id));
    }

    private boolean bringsNamespace(String name) {
        return coming.stream()
                .anyMatch(other -> other.is("Namespace") && other.name().equals(name));
    }

    private Stream<ObjectId> others(ObjectId id) {
        return Stream.concat(coming.stream(), going.stream())
                .map(KubeObject::id)
                .filter(other -> !other.equals(id));
    }

    /** Those that may give up a port, a path or a share of a quota. */
    private Stream<KubeObject> predecessors(ObjectId id) {
        return going.stream()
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
