package deploy.plan;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.Operation.Create;
import deploy.plan.Operation.CreateNamespace;
import deploy.plan.Operation.Delete;
import deploy.plan.Operation.InstallCrds;
import deploy.plan.Operation.RunHooks;
import deploy.plan.Operation.Write;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.ReleaseObjects;
import deploy.plan.delete.When;
import deploy.plan.fields.ObjectChange;
import deploy.release.RetainedObjects;
import deploy.report.Event;
import deploy.report.Events;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The complete, ordered list of what a command does to a release. {@code deploy plan} prints it, the dry run checks it,
 * and the executor runs it.
 *
 * @param remembered what the revision's record must remember, besides the objects that are retained or not deleted
 * @param faults the objects that cannot be part of the plan, and why
 */
public record Plan(
        List<Operation> operations,
        ReleaseObjects objects,
        Ordering ordering,
        RetainedObjects remembered,
        Map<ObjectId, String> faults,
        List<String> warnings) {
    public <T extends Operation> List<T> all(Class<T> type) {
        return operations.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public List<ObjectChange> changes() {
        return all(Write.class).stream().map(Write::change).toList();
    }

    public List<KubeObject> desired() {
        return changes().stream().map(ObjectChange::desired).toList();
    }

    /** The writes that come before the release's own: its Namespace, and crds/. */
    public List<Write> prerequisites() {
        List<Write> writes = new ArrayList<>();
        all(CreateNamespace.class).forEach(namespace -> writes.add(new Create(namespace.change())));
        all(InstallCrds.class).forEach(crds -> writes.addAll(crds.writes()));
        return writes;
    }

    /** For each workload that will carry a restart for new settings, the revision that restarted it. */
    public Map<ObjectId, Integer> restarts() {
        return ConfigRestarts.after(changes());
    }

    public List<DueHook> hooks() {
        return all(RunHooks.class).stream().flatMap(run -> run.hooks().stream()).toList();
    }

    public List<DueHook> hooks(RunHooks.Phase phase) {
        return only(operation -> operation.runsHooks(phase)).hooks();
    }

    public List<DeletionDecision.Retained> retained() {
        return Lists.map(all(Operation.Retain.class), Operation.Retain::decision);
    }

    public boolean has(Class<? extends Operation> type) {
        return operations.stream().anyMatch(type::isInstance);
    }

    /** The objects of one phase's hooks, each with its namespace. */
    public List<KubeObject> hookObjects(RunHooks.Phase phase) {
        return DueHook.objectsOf(hooks(phase), objects.hooks());
    }

    public Plan with(List<? extends Operation> others) {
        return new Plan(List.copyOf(others), objects, ordering, remembered, faults, warnings);
    }

    public Plan only(Predicate<Operation> which) {
        return with(operations.stream().filter(which).toList());
    }

    public Plan between(List<? extends Operation> first, List<? extends Operation> last) {
        return with(Lists.concat(first, operations, last));
    }

    /** For a plan that runs right after it was made: the objects that it deletes first are not read again. */
    public Plan withDeletionsJustChecked() {
        return with(Lists.map(
                operations,
                each -> each instanceof Delete delete && delete.when() != When.AFTER_SUCCESS
                        ? new Delete(delete.permit(), delete.timing(), false)
                        : each));
    }

    /** The part that deletes admission webhooks and policies, which may block every other write. */
    public Plan admissionDeletions() {
        return with(Lists.filter(all(Delete.class), delete -> delete.id().isAdmissionConfig()));
    }

    /** An object keeps the first fault that was found for it. */
    public Plan withFaults(Map<ObjectId, String> more) {
        Map<ObjectId, String> all = new LinkedHashMap<>(faults);
        more.forEach(all::putIfAbsent);
        return new Plan(operations, objects, ordering, remembered, all, warnings);
    }

    public Plan withWarnings(List<String> more) {
        return new Plan(operations, objects, ordering, remembered, faults, Lists.concat(warnings, more));
    }

    public Plan throwIfFaulty(Events events) {
        refuse("", faults, events);
        return this;
    }

    /** Throws all the faults together, if there are any. */
    public static void refuse(String preface, Map<ObjectId, String> faults, Events events) {
        faults.forEach(
                (id, why) -> events.emit(new Event.ResourceVerdict(id, Event.Result.FAILED, why, Duration.ZERO)));
        if (!faults.isEmpty()) {
            throw new DeployException(preface
                    + Words.faults(Lists.map(faults.entrySet(), fault -> fault.getKey() + ": " + fault.getValue())));
        }
    }
}
