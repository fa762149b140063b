package deploy.plan;

import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.AppliedObjects.Declared;
import deploy.plan.delete.BoundPvcs;
import deploy.plan.delete.Passwords;
import deploy.release.Ownership;
import deploy.release.RetainedObjects;
import deploy.release.RetainedObjects.Password;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds again the data and passwords that were kept before a turn of Helm, which drops our notes from the record that
 * it supersedes. Helm itself would have deleted them, so what is still there and still marked as the release's was kept.
 */
record ForgottenLeftovers(RunContext context, Ownership ownership) {
    private static final List<String> MAY_BE_KEPT = List.of(
            "PersistentVolumeClaim",
            "PersistentVolume",
            "StatefulSet",
            "Namespace",
            "CustomResourceDefinition",
            "Secret");

    /** @param older the latest declarations in revisions whose leftovers no revision in force has taken over */
    RetainedObjects among(Map<ObjectId, Declared> older, Set<Password> noted, Set<ObjectId> sinceLastGood) {
        Map<ObjectId, ApiResource> wanted = new HashMap<>();
        older.forEach((id, former) -> {
            if (!sinceLastGood.contains(id)
                    && (id.isCustom() || MAY_BE_KEPT.stream().anyMatch(id::is))
                    && Ownership.keepAnnotation(former.object()).isEmpty()) {
                wanted.put(id, former.resource());
            }
        });
        List<KubeObject> left = LiveObjects.read(context.cluster(), wanted).found().values().stream()
                .filter(live ->
                        ownership.owns(live) && Ownership.keepAnnotation(live).isEmpty())
                .toList();
        BoundPvcs claims = new BoundPvcs(context);
        Set<Password> passwords = new HashSet<>(noted);
        older.values().forEach(former -> Passwords.of(former.object(), claims).forEach(passwords::add));
        Set<ObjectId> secrets = passwords.stream().map(Password::secret).collect(Collectors.toSet());
        return new RetainedObjects(
                left.stream()
                        .filter(live -> secrets.contains(live.id())
                                || claims.dataLostWith(live).isPresent())
                        .map(RetainedObjects::stub)
                        .toList(),
                passwords);
    }
}
