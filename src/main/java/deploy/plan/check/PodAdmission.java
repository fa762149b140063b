package deploy.plan.check;

import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.Discovery;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.plan.fields.ObjectChange;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds a workload whose new pods admission would refuse. The workload's own dry run does not show that. */
record PodAdmission(KubeClient client, Discovery discovery, PlannedState planned) {
    /** @param pod as the server would store it */
    record Result(ObjectId workload, Optional<KubeObject> pod, Optional<CheckResult> finding) {}

    /**
     * The server's answer to one trial pod.
     *
     * @param controlled whether it refused the pod, and admitted one of the workload's present template
     */
    private record Answer(Optional<KubeObject> pod, Optional<Refusal> refusal, boolean controlled) {
        boolean isConclusive() {
            return pod.isPresent() || controlled;
        }
    }

    private record Refusal(Refuser refuser, ApiException error) {}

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
        Answer answer = ask(workload, UnaryOperator.identity());
        // A webhook may look up the pod's owner, as Kueue's does, and the trial pod's owner does not exist.
        if (!answer.isConclusive()
                && answer.refusal()
                        .filter(each -> each.refuser() == Refuser.POLICY)
                        .isPresent()) {
            Answer bare = ask(workload, TrialPod::withoutOwner);
            return result(workload, bare.isConclusive() ? bare : answer);
        }
        return result(workload, answer);
    }

    private Answer ask(ObjectChange workload, UnaryOperator<TrialPod> shape) {
        TrialPod trial = shape.apply(TrialPod.of(workload.workload().orElseThrow(), planned));
        try {
            return new Answer(Optional.of(submit(trial)), Optional.empty(), false);
        } catch (ApiException error) {
            Optional<Refusal> refusal = Refuser.of(error)
                    .filter(refuser -> trial.exact() || refuser == Refuser.POD_SECURITY || isLimitRange(refuser, error))
                    .filter(refuser -> !releaseMayCure(refuser, workload, error))
                    .map(refuser -> new Refusal(refuser, error));
            boolean controlled = refusal.isPresent()
                    && workload.liveWorkload()
                            .filter(present -> isAdmitted(shape.apply(TrialPod.of(present, planned))))
                            .isPresent();
            return new Answer(Optional.empty(), refusal, controlled);
        }
    }

    private Result result(ObjectChange workload, Answer answer) {
        Optional<CheckResult> finding = answer.refusal().map(refusal -> {
            String why = Words.clip(refusal.error().messageWithoutSubject().replaceAll("\\s*\n\\s*", "; "), 1000);
            boolean certain = answer.controlled() && isCertain(refusal, workload);
            return new CheckResult(workload.id(), "its new pods would be refused: " + why, certain);
        });
        return new Result(workload.id(), answer.pod(), finding);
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

    /** Without the workload's own dry run, the trial pod lacks what admission would write into the template. */
    private boolean isCertain(Refusal refusal, ObjectChange workload) {
        String namespace = workload.id().namespace();
        HookAccess preHooks = planned.preHooks();
        return makesPodsNow(workload)
                && planned.admitted().contains(workload.id())
                && !planned.instructsOperator()
                && !dependsOnWhoAsks(refusal)
                && switch (refusal.refuser()) {
                    case POD_SECURITY -> !preHooks.mayWrite(ApiResource.NAMESPACES, namespace);
                    case LIMITS -> !preHooks.mayWrite(LIMIT_RANGES, namespace);
                    case MISSING_CLASS, POLICY -> !preHooks.mayCallTheApi(namespace);
                };
    }

    /** The trial is made as this account. OpenShift hardens a pod by who creates it, and a policy may exempt controllers. */
    private boolean dependsOnWhoAsks(Refusal refusal) {
        boolean readsUser = CurableRefusals.policyBehind(client, refusal.error())
                .map(policy -> policy.at("/spec").toString())
                .filter(spec -> spec.contains("userInfo") || spec.contains("authorizer"))
                .isPresent();
        return readsUser
                || discovery
                        .find("security.openshift.io/v1", "SecurityContextConstraints")
                        .isPresent();
    }

    /** A DaemonSet may be meant for nodes that do not exist. */
    private static boolean makesPodsNow(ObjectChange each) {
        boolean hasNodes = !each.id().is("DaemonSet")
                || (each.after().number("/status/desiredNumberScheduled", 0) > 0
                        && Stream.of("nodeSelector", "affinity/nodeAffinity", "tolerations")
                                .noneMatch(field -> each.changes("/spec/template/spec/" + field)));
        JsonNode job = each.after().at("/spec/jobTemplate/spec");
        return each.id().is("CronJob")
                ? !Json.flag(job, "/suspend") && Json.number(job, "/parallelism", 1) > 0
                : each.workload().orElseThrow().rollsPods() && hasNodes;
    }

    /** The quota and the name are checked last, so a pod that they turn away has passed the policies. */
    private boolean isAdmitted(TrialPod trial) {
        try {
            submit(trial);
            return true;
        } catch (ApiException e) {
            return e.isOverQuota() || e.reason() == ApiException.Reason.ALREADY_EXISTS;
        }
    }
}
