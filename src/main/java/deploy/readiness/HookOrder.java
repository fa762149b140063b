package deploy.readiness;

import deploy.graph.Reference;
import deploy.graph.Workload;
import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.readiness.Problem.Persistent;
import deploy.readiness.Status.Pending;

/** Fails a hook early if its pod needs an object that the chart applies only after that hook. */
public final class HookOrder {
    private HookOrder() {}

    public static Pending explain(Pending pending, Snapshot snapshot) {
        return pending.map(problem -> lacksSomething(problem) ? explain(problem, snapshot) : problem);
    }

    private static boolean lacksSomething(Problem problem) {
        return problem.signal() instanceof Persistent persistent
                ? persistent.mayResolve() && !problem.isUnconfirmed()
                : problem.reason() == Reason.UNSCHEDULABLE;
    }

    private static Problem explain(Problem problem, Snapshot snapshot) {
        for (Reference reference : Reference.in(snapshot.live())) {
            ObjectId target = reference.target();
            boolean lacked = problem.missing().stream().anyMatch(missing -> missing.is(target))
                    || isMissingPullSecret(target, problem, snapshot);
            if (lacked && snapshot.run().later().stream().anyMatch(later -> isDeclaredAs(target, later))) {
                return tooEarly(problem, target);
            }
        }
        return problem;
    }

    /** An image pull error does not name a missing pull Secret, so the Secret is looked up. */
    private static boolean isMissingPullSecret(ObjectId target, Problem problem, Snapshot snapshot) {
        return problem.reason() == Reason.PULL_REFUSED
                && target.is("Secret")
                && new Workload(snapshot.live()).imagePullSecrets().contains(target.name())
                && snapshot.find(ApiResource.SECRETS, target.name()).isAbsent();
    }

    /** A hook's manifest may leave its namespace to the release. */
    private static boolean isDeclaredAs(ObjectId target, KubeObject later) {
        return later.is(target.kind())
                && later.name().equals(target.name())
                && (later.namespace().isEmpty() || later.namespace().equals(target.namespace()));
    }

    private static Problem tooEarly(Problem problem, ObjectId needed) {
        String advice = "Make " + needed + " a hook too, with a lower helm.sh/hook-weight, or run this hook later.";
        return problem.with(new Persistent(needed.toString(), true, Problem.Certainty.CERTAIN))
                .adding("the chart applies " + needed + " only after this hook")
                .withAdvice(Advice.of(advice));
    }
}
