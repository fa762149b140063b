package deploy.health;

import deploy.diagnose.PodSecrets;
import deploy.kube.RunContext;
import deploy.model.KubeObject;
import deploy.policy.Check;
import deploy.policy.CheckOptions;
import deploy.policy.Policy;
import deploy.report.Event;
import deploy.track.ReleasePods;
import deploy.util.Lists;
import deploy.util.StopSignal;
import deploy.util.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs a plan's checks. The requests and commands run in the background, and one thread polls for their answers. */
public final class Checker implements AutoCloseable {
    private static final int MOST_AT_ONCE = 8;
    private static final Duration POLL = Duration.ofMillis(50);

    /**
     * @param variables are added to a command's environment
     * @param explains whether a failure is reported with its evidence
     */
    public record Options(CheckOptions checks, Policy policy, Map<String, String> variables, boolean explains) {}

    private final RunContext context;
    private final List<DueCheck> checks;
    private final Options options;
    private final Supplier<ReleasePods> release;
    private final CheckTargets targets;
    private final CheckReporter reporter;
    private final StopSignal closed = new StopSignal();
    private final Map<String, Attempts> attempts = new HashMap<>();
    private Instant nextPoll = Instant.MIN;

    /** @param labels gives the labels by which a Service is taken to select a pod */
    public Checker(
            RunContext context,
            List<DueCheck> checks,
            Options options,
            Supplier<ReleasePods> release,
            Function<KubeObject, Map<String, String>> labels) {
        this.context = context;
        this.checks = checks;
        this.options = options;
        this.release = release;
        this.targets = new CheckTargets(context, labels);
        this.reporter = new CheckReporter(context, options.policy());
    }

    /** Call it throughout a rollout: it asks each new pod once that is ready, and throws for the first that fails. */
    public void askNewPods() {
        poll(targets::newPods, false);
    }

    /** Call it throughout an observation: it asks everything again every few seconds, and throws for a failure. */
    public void repeat() {
        poll(targets::all, true);
    }

    /** Like {@link #repeat}, but asks only new pods. */
    public void repeatOnNewPods() {
        poll(targets::newPods, true);
    }

    private void poll(BiFunction<DueCheck, ReleasePods, List<Target>> chosen, boolean repeats) {
        if (!context.now().isBefore(nextPoll)) {
            nextPoll = context.now().plus(POLL.multipliedBy(4));
            ReleasePods pods = release.get();
            advance(Lists.flatMap(checks, check -> chosen.apply(check, pods)), pods, repeats, context.now());
        }
    }

    /** Waits until every check has passed, on at least one pod if it is of a Service, and reports that. */
    public void awaitAll() {
        context.events().step("Running " + Words.some(Lists.map(checks, DueCheck::id)));
        Instant began = context.now();
        Map<DueCheck, List<Target>> passed = settle(targets::all, true);
        passed.forEach((check, asked) -> reporter.passed(
                check, check.backend().isPresent() ? asked.size() : 0, Duration.between(began, context.now())));
    }

    /** Ends an observation: waits for the tries under way, and until each failure has been confirmed or has gone. */
    public void finish() {
        settle(targets::all, false);
    }

    /** Ends an observation of new pods only. Each of them must have passed. */
    public void finishOnNewPods() {
        settle(targets::newPods, false);
    }

    private Map<DueCheck, List<Target>> settle(
            BiFunction<DueCheck, ReleasePods, List<Target>> chosen, boolean needsPods) {
        Instant began = context.now();
        try {
            while (true) {
                ReleasePods pods = release.get();
                Map<DueCheck, List<Target>> asked = new LinkedHashMap<>();
                checks.forEach(check -> asked.put(check, chosen.apply(check, pods)));
                List<Target> open = advance(Lists.flatMap(asked.values(), each -> each), pods, false, began);
                List<DueCheck> withoutPods = Lists.filter(
                        checks,
                        check -> needsPods
                                && asked.getOrDefault(check, List.of()).isEmpty());
                if (open.isEmpty() && withoutPods.isEmpty()) {
                    return asked;
                }
                giveUpIfDue(open, withoutPods, Duration.between(began, context.now()));
                context.stop().sleep(POLL);
            }
        } finally {
            context.events().emit(new Event.Progress(List.of()));
        }
    }

    /** A try has a limit of its own, so only what keeps being tried again runs into --timeout. */
    private void giveUpIfDue(List<Target> open, List<DueCheck> withoutPods, Duration waited) {
        List<Event.Row> rows = new ArrayList<>();
        for (DueCheck check : withoutPods) {
            ServiceBackend backend = check.backend().orElseThrow();
            String why = "no ready pod behind " + backend.service() + " has the port " + backend.targetPort();
            if (waited.compareTo(Collections.min(List.of(grace(), context.timeout()))) >= 0) {
                throw reporter.failed(
                        new Target(check, Optional.empty(), Optional.empty()),
                        new Answer(Answer.Kind.FINAL, why),
                        waited,
                        options.explains());
            }
            rows.add(new Event.Row(check.id(), "", why, waited));
        }
        for (List<Target> ofCheck : Lists.groups(open, Target::check)) {
            Attempts first = attemptsOf(ofCheck.get(0));
            if (waited.compareTo(context.timeout()) >= 0 && !first.isRunning()) {
                throw reporter.failed(ofCheck.get(0), first.last(), waited, options.explains());
            }
            rows.add(new Event.Row(ofCheck.get(0).check().id(), "", first.last().why(), waited));
        }
        context.events().emit(new Event.Progress(waited.toSeconds() < 1 ? List.of() : rows));
    }

    /** Returns the targets that have not passed, or that are being asked. A pod that stops serving is no target any more. */
    private List<Target> advance(List<Target> asked, ReleasePods pods, boolean repeats, Instant began) {
        Instant now = context.now();
        attempts.values().forEach(each -> each.collect(now));
        long room = MOST_AT_ONCE
                - attempts.values().stream().filter(Attempts::isRunning).count();
        for (Target target : asked) {
            Attempts tries = attemptsOf(target);
            if (target.workload().filter(own -> pods.isOtherStarting(own.id())).isPresent()) {
                tries.excuse();
            }
            if (tries.hasFailed(target, grace(), now)) {
                throw reporter.failed(target, tries.last(), Duration.between(began, now), options.explains());
            }
            if (tries.isDue(repeats, now) && room-- > 0) {
                tries.start(() -> ask(target));
            }
        }
        return Lists.filter(
                asked,
                target -> !attemptsOf(target).passes() || attemptsOf(target).isRunning());
    }

    private Attempts attemptsOf(Target target) {
        return attempts.computeIfAbsent(target.key(), first -> new Attempts());
    }

    private Duration grace() {
        return options.policy().flags().failureGrace();
    }

    private Answer ask(Target target) {
        Check check = target.check().check();
        Duration timeout = options.checks().timeoutOf(check);
        if (check instanceof Check.OfCommand command) {
            Map<String, String> environment = new HashMap<>(options.checks().environment());
            environment.putAll(options.variables());
            return new CommandCheck(context, timeout, environment).run(command, closed);
        }
        if (check instanceof Check.OfUrl url) {
            return new HttpCheck(context, timeout, !options.policy().switches().hideLogs())
                    .ask(url, options.checks().environment());
        }
        KubeObject pod = target.pod().orElseThrow();
        boolean showsBody = !reporter.logFilter(target).skip() && new PodSecrets(context).redact(pod);
        return new HttpCheck(context, timeout, showsBody)
                .ask((Check.OfService) check, target.check().backend().orElseThrow(), pod);
    }

    /** Ends the commands that still run. */
    @Override
    public void close() {
        closed.raise(new StopSignal.Cancelled("the end of the checks"));
    }
}
