package deploy.plan.check;

import deploy.argo.Rollouts;
import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds a workload whose new pods admission would refuse. The workload's own dry run does not show that. */
record PodAdmission(KubeClient client, PlannedState planned) {
    /** @param pod as the server would store it */
    record Result(Optional<KubeObject> pod, Optional<CheckResult> finding) {}

    /** The admission plugin that refuses a pod. The plugins have no error codes, so their messages tell them apart. */
    private enum Refuser {
        POD_SECURITY("violates PodSecurity "),
        /** The last is a request above the limit that a LimitRange fills in. */
        LIMITS("\\[?((maximum|minimum) \\S+ usage|\\S+ max limit to request ratio) per (Pod|Container) is "
                + "|failed quota: \\S+ must specify "
                + "|.*resources\\.requests: .* must be less than or equal to \\S+ limit"),
        MISSING_CLASS("no PriorityClass with name |pod rejected: RuntimeClass \\S+ not found"),
        POLICY("admission webhook \\S+ denied the request|ValidatingAdmissionPolicy '");

        private final Pattern sentence;

        Refuser(String sentence) {
            this.sentence = Pattern.compile(sentence);
        }

        /** Empty for all that says nothing of the pod: a missing right, a full quota, a webhook that is down. */
        static Optional<Refuser> of(ApiException error) {
            String message = error.messageWithoutSubject();
            return Lists.first(
                    List.of(values()), each -> each.sentence.matcher(message).lookingAt());
        }
    }

    private static final ApiResource LIMIT_RANGES = new ApiResource("v1", "LimitRange", "limitranges", true, false);

    /** A bare pod has had its own dry run. */
    static boolean applies(ObjectChange each) {
        return !each.id().is("Pod")
                && each.changesPodTemplate()
                && each.workload().filter(Workload::wantsPods).isPresent();
    }

    Result check(ObjectChange workload) {
        TrialPod trial = TrialPod.of(workload.workload().orElseThrow(), planned);
        try {
            return new Result(Optional.of(submit(trial)), Optional.empty());
        } catch (ApiException error) {
            return new Result(Optional.empty(), judge(workload, trial, error));
        }
    }

    private Optional<CheckResult> judge(ObjectChange workload, TrialPod trial, ApiException error) {
        String why = Words.clip(error.messageWithoutSubject().replaceAll("\\s*\n\\s*", "; "), 1000);
        return Refuser.of(error)
                .filter(refuser -> trial.exact() || refuser == Refuser.POD_SECURITY || isLimitRange(refuser, error))
                .filter(refuser -> !releaseMayCure(refuser, workload, error))
                .map(refuser -> new CheckResult(
                        workload.id(), "its new pods would be refused: " + why, isCertain(refuser, workload)));
    }

    /** A quota, unlike a LimitRange, may apply to some priority classes only. */
    private static boolean isLimitRange(Refuser refuser, ApiException error) {
        return refuser == Refuser.LIMITS && error.reason() != ApiException.Reason.QUOTA_REQUIREMENT;
    }

    private KubeObject submit(TrialPod trial) {
        return client.dryRun().create(ApiResource.PODS, trial.pod());
    }

    /** The dry run does not see the release's other changes, which may cure the refusal. */
    private boolean releaseMayCure(Refuser refuser, ObjectChange workload, ApiException error) {
        String namespace = workload.id().namespace();
        boolean limitsChange = planned.changing("/spec")
                .anyMatch(
                        object -> object.isAny("LimitRange", "ResourceQuota") && namespace.equals(object.namespace()));
        return planned.changesMutation(namespace)
                || switch (refuser) {
                    case POD_SECURITY -> false;
                    case LIMITS -> limitsChange;
                    case MISSING_CLASS -> planned.changing("/handler").anyMatch(object -> object.is("RuntimeClass"));
                    case POLICY ->
                        limitsChange
                                || planned.curable(planned.leaving(), client).mayCure(workload, error);
                };
    }

    /** The refusal counts only if pods are due, and the present template passes the same test. */
    private boolean isCertain(Refuser refuser, ObjectChange workload) {
        String namespace = workload.id().namespace();
        HookAccess preHooks = planned.preHooks();
        return makesPodsNow(workload)
                && !planned.instructsOperator()
                && workload.liveWorkload().filter(this::isAdmitted).isPresent()
                && switch (refuser) {
                    case POD_SECURITY -> !preHooks.mayWrite(ApiResource.NAMESPACES, namespace);
                    case LIMITS -> !preHooks.mayWrite(LIMIT_RANGES, namespace);
                    case MISSING_CLASS, POLICY -> !preHooks.mayCallTheApi(namespace);
                };
    }

    /** A DaemonSet may be meant for nodes that do not exist. */
    private static boolean makesPodsNow(ObjectChange each) {
        boolean hasNodes = !each.id().is("DaemonSet")
                || (each.after().number("/status/desiredNumberScheduled", 0) > 0
                        && !each.changes("/spec/template/spec/nodeSelector"));
        return each.id().is("CronJob") || (each.workload().orElseThrow().rollsPods() && hasNodes);
    }

    /** The quota is asked last, so a pod that it turns away has passed the policies. */
    private boolean isAdmitted(Workload workload) {
        try {
            submit(TrialPod.of(workload, planned));
            return true;
        } catch (ApiException e) {
            return e.isOverQuota();
        }
    }

    /**
     * A pod as a workload's controller would ask for it, for a server dry run.
     *
     * @param exact false if it goes without a service account or a class that only the release will bring
     */
    private record TrialPod(KubeObject pod, boolean exact) {
        private static final String HASH = "dryrun";

        static TrialPod of(Workload workload, PlannedState planned) {
            KubeObject owner = workload.object();
            ObjectNode pod = Json.object().put("apiVersion", "v1").put("kind", "Pod");
            ObjectNode metadata = pod.putObject("metadata")
                    .put("generateName", owner.name() + "-")
                    .put("namespace", owner.namespace());
            workload.podLabels().forEach(metadata.putObject("labels")::put);
            Json.strings(workload.template(), "/metadata/annotations").forEach(metadata.putObject("annotations")::put);
            addController(owner, metadata);
            ObjectNode spec = ((ObjectNode) owner.podSpec()).deepCopy();
            pod.set("spec", spec);
            owner.items("/spec/volumeClaimTemplates").forEach(template -> addVolume(template, owner, spec));

            ObjectNode whole = spec.deepCopy();
            for (String field : List.of("serviceAccountName", "serviceAccount")) {
                if (planned.brings(
                        new ObjectId("", "ServiceAccount", owner.namespace(), Json.text(whole, "/" + field)))) {
                    spec.remove(field);
                }
            }
            if (planned.brings(
                    new ObjectId("scheduling.k8s.io", "PriorityClass", "", Json.text(whole, "/priorityClassName")))) {
                spec.remove("priorityClassName");
            }
            return new TrialPod(KubeObject.of(pod), spec.equals(whole));
        }

        /** Policies tell a controller's pod from a bare one by its owner and its labels. */
        private static void addController(KubeObject owner, ObjectNode metadata) {
            boolean throughReplicaSet = owner.is("Deployment") || Rollouts.is(owner.id());
            metadata.putArray("ownerReferences")
                    .addObject()
                    .put("apiVersion", throughReplicaSet ? "apps/v1" : owner.apiVersion())
                    .put("kind", throughReplicaSet ? "ReplicaSet" : owner.is("CronJob") ? "Job" : owner.kind())
                    .put("name", throughReplicaSet ? owner.name() + "-" + HASH : owner.name())
                    .put("uid", "00000000-0000-0000-0000-000000000000")
                    .put("controller", true);
            if (throughReplicaSet || owner.is("StatefulSet") || owner.is("DaemonSet")) {
                metadata.withObjectProperty("labels")
                        .put(throughReplicaSet ? "pod-template-hash" : "controller-revision-hash", HASH);
            }
        }

        /** A StatefulSet's PVC takes the place of a volume of the same name. */
        private static void addVolume(JsonNode template, KubeObject owner, ObjectNode spec) {
            String name = Json.text(template, "/metadata/name");
            ArrayNode volumes = Json.array().addAll(Json.items(spec, "/volumes"));
            volumes.removeIf(volume -> Json.text(volume, "/name").equals(name));
            volumes.addObject()
                    .put("name", name)
                    .putObject("persistentVolumeClaim")
                    .put("claimName", name + "-" + owner.name() + "-0");
            spec.set("volumes", volumes);
        }
    }
}
