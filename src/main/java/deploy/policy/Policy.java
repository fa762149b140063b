package deploy.policy;

import deploy.model.KubeObject;
import deploy.policy.ObjectPolicy.PolicyBuilder;
import deploy.redact.Redactor;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Resolves each object's policy. Later sources win: the flags, the policy file from its least to its most specific
 * entry, the object's annotations, and --skip.
 */
public record Policy(Tolerance flags, Switches switches, PolicyFile file, Skips skips) {

    public Policy with(PolicyFile other) {
        return new Policy(flags, switches, other, skips);
    }

    /** --recreate-on-immutable, --restart-on-config-change, --delete-data and --hide-logs. */
    public record Switches(
            boolean recreateOnImmutable, boolean restartOnConfigChange, boolean deleteData, boolean hideLogs) {}

    /** Whether the flag or any entry of the file asks for data to be deleted. */
    public boolean mayDeleteData() {
        return switches.deleteData()
                || Lists.any(file.entries(), entry -> entry.json().has("deleteData"));
    }

    /** Ignores invalid annotations, so that a stored revision can always be restored. */
    public ObjectPolicy of(KubeObject object) {
        return resolve(object, fault -> {}, unused -> {});
    }

    /** Refuses bad annotations, all together, and warns of policy that has no effect. */
    public void check(Collection<KubeObject> objects, Collection<KubeObject> leaving, Consumer<String> warn) {
        List<String> faults = new ArrayList<>();
        objects.forEach(object -> resolve(object, faults::add, warn));
        if (!faults.isEmpty()) {
            throw new DeployException(Words.faults(faults));
        }
        List<KubeObject> all = Lists.concat(objects, leaving);
        skips.check(all, warn);
        // An entry that unmasks may be about a Secret that pods use and the release does not have.
        for (PolicyEntry entry : Lists.filter(file.entries(), file::isMeantForThisRelease)) {
            if (!entry.json().has("unmask") && all.stream().noneMatch(entry.match()::test)) {
                warn.accept(entry.place() + " (" + entry.match() + ") matches no object of this release");
            }
        }
    }

    /** Warns of each key under unmask that has spared nothing. Call it last, since a Secret may come during the run. */
    public void checkUnmask(List<Redactor.Unmasked> spared, Consumer<String> warn) {
        for (PolicyEntry entry : Lists.filter(file.entries(), file::isMeantForThisRelease)) {
            for (String key : entry.unmask()) {
                if (Lists.none(
                        spared, each -> each.key().equals(key) && entry.match().test(each.object()))) {
                    warn.accept(entry.place() + " (" + entry.match() + "): unmask has \"" + key
                            + "\", which matches nothing that would be masked");
                }
            }
        }
    }

    private ObjectPolicy resolve(KubeObject object, Consumer<String> fault, Consumer<String> warn) {
        PolicyBuilder builder = new PolicyBuilder(flags, switches);
        file.entries().stream()
                .filter(entry -> entry.match().test(object))
                .sorted(Comparator.comparingInt(entry -> entry.match().specificity()))
                .forEach(entry -> entry.applyTo(builder, object));
        object.annotations().forEach((key, value) -> {
            try {
                if (WerfAnnotations.isWerfAnnotation(key) && !WerfAnnotations.apply(key, value.strip(), builder)) {
                    warn.accept("the annotation " + key + " has no effect in deploy");
                }
            } catch (IllegalArgumentException e) {
                fault.accept("%s: annotation %s is \"%s\": %s".formatted(object.id(), key, value, e.getMessage()));
            }
        });
        builder.skip |= skips.has(object);
        builder.skipLogs |= switches.hideLogs();
        return builder.build();
    }
}
