package deploy.plan.check;

import deploy.graph.Workload;
import deploy.kube.ApiException;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.model.KubeObject;
import deploy.plan.fields.ObjectChange;
import deploy.util.Words;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds a workload whose new pods admission would refuse. The workload's own dry run does not show that.
 *
 * @param awaited the objects whose failure would fail the run
 */
record PodAdmission(KubeClient client, PlannedState planned, Predicate<ObjectChange> awaited) {
    /** @param pod as the server would store it */
    record Result(Optional<KubeObject> pod, Optional<CheckResult> finding) {}

    /** Who refuses. The built-in plugins have no code of their own, so their sentences tell. */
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
            return Stream.of(values())
                    .filter(each ->
                            each.sentence.matcher(error.messageWithoutSubject()).lookingAt())
                    .findFirst();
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
                        workload.id(), "its new pods would be refused: " + why, isCertain(refuser, workload, error)));
    }

    /** A quota, unlike a LimitRange, may apply to some priority classes only. */
    private static boolean isLimitRange(Refuser refuser, ApiException error) {
        return refuser == Refuser.LIMITS && error.reason() != ApiException.Reason.QUOTA_REQUIREMENT;
    }

    private KubeObject submit(TrialPod trial) {
        return client.dryRun().create(ApiResource.PODS, trial.pod());
    }

    /** The dry run sees nothing else of the release. */
    private boolean releaseMayCure(Refuser refuser, ObjectChange workload, ApiException error) {
        String namespace = workload.id().namespace();
        boolean limitsChange = planned.changing("/spec")
                .anyMatch(object -> object.namespace().equals(namespace)
                        && (object.is("LimitRange") || object.is("ResourceQuota")));
        return planned.changesMutation(namespace)
                || switch (refuser) {
                    case POD_SECURITY -> false;
                    case LIMITS -> limitsChange;
                    case MISSING_CLASS -> planned.changing("/handler").anyMatch(object -> object.is("RuntimeClass"));
                    case POLICY ->
                        limitsChange
                                || new CurableRefusals(
                                                planned.changes(),
                                                planned.earlier(),
                                                planned.leaving(),
                                                denial -> AdmissionPolicies.paramKind(client, denial))
                                        .mayCure(workload, error);
                };
    }

    private boolean isCertain(Refuser refuser, ObjectChange workload, ApiException error) {
        String namespace = workload.id().namespace();
        HookAccess preHooks = planned.preHooks();
        return makesPodsNow(workload)
                && !isBrokenCronJob(workload)
                && !planned.instructsOperator()
                && switch (refuser) {
                    case POD_SECURITY -> !preHooks.mayWrite(ApiResource.NAMESPACES, namespace);
                    case LIMITS -> !preHooks.mayWrite(LIMIT_RANGES, namespace);
                    // On a first install, another release may be bringing the class this very moment.
                    case MISSING_CLASS -> workload.live().isPresent() && !preHooks.mayCallTheApi(namespace);
                    case POLICY -> !preHooks.mayCallTheApi(namespace) && isAboutThePod(workload, error);
                };
    }

    /** Its pods are refused as it is, and no verdict waits for them, so the release loses nothing. */
    private boolean isBrokenCronJob(ObjectChange each) {
        return each.id().is("CronJob")
                && each.liveWorkload()
                        .filter(old -> old.wantsPods() && !isAdmitted(old))
                        .isPresent();
    }

    /** A new workload that nobody waits for breaks nothing, and a DaemonSet may be meant for nodes that do not exist. */
    private boolean makesPodsNow(ObjectChange each) {
        Workload workload = each.workload().orElseThrow();
        boolean daemons = each.id().is("DaemonSet");
        return each.live()
                .map(live -> each.id().is("CronJob")
                        || (workload.rollsPods()
                                && (!daemons
                                        || (live.number("/status/desiredNumberScheduled", 0) > 0
                                                && !each.changes("/spec/template/spec/nodeSelector")))))
                .orElseGet(() -> awaited.test(each)
                        && !each.id().is("CronJob")
                        && !each.after().flag("/spec/paused")
                        && !(daemons && isForSomeNodes(each.after())));
    }

    private static boolean isForSomeNodes(KubeObject daemonSet) {
        return !daemonSet.podSpec().path("nodeSelector").isEmpty()
                || !daemonSet.podSpec().at("/affinity/nodeAffinity").isEmpty();
    }

    /** A policy may deny this account what it allows a controller. Its text tells, or else the present template does. */
    private boolean isAboutThePod(ObjectChange workload, ApiException denial) {
        return AdmissionPolicies.behind(client, denial)
                .map(policy -> !policy.at("/spec").toString().matches(".*(userInfo|authorizer).*"))
                .orElseGet(
                        () -> workload.liveWorkload().filter(this::isAdmitted).isPresent());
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
