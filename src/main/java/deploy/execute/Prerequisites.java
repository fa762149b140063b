package deploy.execute;

import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.RunContext;
import deploy.model.Condition;
import deploy.model.KubeObject;
import deploy.plan.Operation;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.util.List;
import java.util.stream.Stream;

/** Writes what must be there before a release can be rendered or stored: its crds/ and its Namespace. */
record Prerequisites(RunContext context) {
    /** Another run may have created it since the plan was made. */
    void createNamespace(KubeObject namespace) {
        try {
            context.cluster().writer().create(ApiResource.NAMESPACES, namespace);
        } catch (ApiException e) {
            if (!e.isConflict()) {
                throw e;
            }
        }
    }

    /** Applies all of them or, if the dry run has refused one, none. Then it waits until the cluster serves them. */
    void install(List<Operation.Write> crds) {
        List<String> faults = crds.stream()
                .flatMap(write -> write instanceof Operation.Refused refused
                        ? Stream.of(refused.change().id() + ": " + refused.reason())
                        : Stream.empty())
                .toList();
        if (!faults.isEmpty()) {
            throw new DeployException("crds/: " + Words.faults(faults));
        }
        context.events()
                .step("Applying " + Words.count(crds.size(), "object") + " from crds/: "
                        + Words.some(
                                Lists.map(crds, write -> write.change().id().name())));
        List<KubeObject> written = Parallel.map(crds, write -> new ObjectWriter(context).write(write.change()));
        context.await("the CRDs to be served", () -> {
            context.discovery().invalidate();
            return written.stream().allMatch(this::isServed);
        });
    }

    private boolean isServed(KubeObject crd) {
        if (!crd.is("CustomResourceDefinition")) {
            return true;
        }
        boolean served = crd.items("/spec/versions").stream()
                .filter(version -> Json.flag(version, "/served"))
                .map(version -> crd.text("/spec/group") + "/" + Json.text(version, "/name"))
                .allMatch(version -> context.discovery()
                        .find(version, crd.text("/spec/names/kind"))
                        .isPresent());
        if (!served) {
            context.cluster()
                    .get(ApiResource.DEFINITIONS, "", crd.name())
                    .map(live -> live.condition("NamesAccepted"))
                    .filter(Condition::isFalse)
                    .ifPresent(names -> {
                        throw new DeployException(crd.id() + ": " + names.why());
                    });
        }
        return served;
    }
}
