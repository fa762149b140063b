package deploy.plan.check;

import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;
import deploy.util.Lists;
import deploy.util.Words;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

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
}
