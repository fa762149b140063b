package deploy.twin;

import deploy.twin.HistoryStep.CommandStep;
import deploy.twin.HistoryStep.Editor;
import deploy.twin.HistoryStep.Program;
import deploy.twin.NamespaceState.StoredRevision;
import deploy.twin.Programs.ProgramResult;
import deploy.twin.Turn.Side;
import deploy.twin.TwinChart.ChartHook;
import deploy.twin.TwinNamespace.HookRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Plays one history in a pair of namespaces, and compares them after each command. */
final class HistoryPlayer {
    /** @param steps the history up to the command that they disagree on */
    record Disagreement(List<HistoryStep> steps, List<String> problems, Turn turn) {}

    private final Programs programs;
    private final TwinNamespace helm;
    private final TwinNamespace deploy;
    private final Path folder;
    private final Consumer<Departure> onDeparture;

    private final Set<String> everDeclared = new HashSet<>();
    private final Set<String> createdByAPerson = new HashSet<>();
    private final Set<HookRun> succeededHooks = new HashSet<>();
    private final TreeSet<Long> goodRevisions = new TreeSet<>();
    private NamespaceState helmState = NamespaceState.EMPTY;
    private NamespaceState deployState = NamespaceState.EMPTY;
    private boolean ended;

    HistoryPlayer(
            Programs programs, TwinNamespace helm, TwinNamespace deploy, Path folder, Consumer<Departure> onDeparture) {
        this.programs = programs;
        this.helm = helm;
        this.deploy = deploy;
        this.folder = folder;
        this.onDeparture = onDeparture;
    }

    Optional<Disagreement> play(List<HistoryStep> steps) throws IOException, InterruptedException {
        helm.empty();
        deploy.empty();
        for (int i = 0; i < steps.size() && !ended; i++) {
            if (steps.get(i) instanceof CommandStep command) {
                Turn turn = run(command);
                List<String> problems = compare(turn);
                if (!problems.isEmpty()) {
                    return Optional.of(new Disagreement(steps.subList(0, i + 1), problems, turn));
                }
                remember(turn);
            } else if (interfere(steps.get(i))) {
                helmState = helm.snapshot();
                deployState = deploy.snapshot();
            }
        }
        return Optional.empty();
    }

    /** Returns false if the step does not apply to the objects that exist. */
    private boolean interfere(HistoryStep step) {
        List<TwinNamespace> both = List.of(helm, deploy);
        if (step instanceof HistoryStep.Edit edit && existsInBoth(edit.field().object())) {
            both.forEach(namespace ->
                    namespace.edit(edit.field().object(), edit.editor().fieldManager, object -> apply(edit, object)));
        } else if (step instanceof HistoryStep.Delete delete && existsInBoth(delete.object())) {
            both.forEach(namespace -> namespace.delete(delete.object()));
        } else if (step instanceof HistoryStep.Create create
                && !helmState.has(create.object())
                && !deployState.has(create.object())) {
            ObjectNode object = TwinChart.skeleton(create.object());
            Stream.concat(ChartField.DECLARED.stream(), ChartField.NEVER_DECLARED.stream())
                    .filter(field -> field.object().equals(create.object()))
                    .forEach(field -> apply(new HistoryStep.Edit(Editor.PERSON, field, false), object));
            both.forEach(namespace -> namespace.create(
                    create.markedAsOwned() ? NamespaceState.markAsOwned(object) : object, "kubectl-create"));
            createdByAPerson.add(create.object());
        } else {
            return false;
        }
        return true;
    }

    private boolean existsInBoth(String object) {
        return helmState.has(object) && deployState.has(object);
    }

    private static void apply(HistoryStep.Edit edit, ObjectNode object) {
        ChartField field = edit.field();
        if (edit.removes()) {
            Trees.remove(object, field.pointer());
        } else {
            Trees.set(object, field.pointer(), TwinChart.parse(field.value(edit.editor().word)));
        }
    }

    private Turn run(CommandStep command) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of(command.verb(), Programs.RELEASE));
        if (command.chart().isPresent()) {
            Path chart = Files.createTempDirectory(folder, "chart-");
            command.chart().get().writeTo(chart);
            // Helm would spend most of its time on the OpenAPI document.
            arguments.addAll(List.of(chart.toString(), "--disable-openapi-validation"));
        }
        arguments.addAll(command.flags());
        if (command.program() != Program.DEPLOY) {
            return runHelmInBoth(command, arguments);
        }
        boolean awaited = podsCanStart(command);
        List<String> deploysArguments = new ArrayList<>(arguments);
        if (!awaited) {
            deploysArguments.add("--wait=false");
        }
        Side deploySide = run(Program.DEPLOY, deploysArguments, deploy, deployState);
        Side helmSide = command.verb().equals("rollback") && command.flags().isEmpty()
                ? rollBackToLastGood()
                : run(Program.HELM3, arguments, helm, helmState);
        return new Turn(
                command,
                helmSide,
                deploySide,
                owedHooks(command),
                Set.copyOf(everDeclared),
                Set.copyOf(createdByAPerson),
                awaited);
    }

    /**
     * Helm can tell only by its own records what exists, so it is lent what deploy has yet to prune, for this one
     * command. deploy must still prune that afterwards.
     */
    private Turn runHelmInBoth(CommandStep command, List<String> arguments) throws IOException, InterruptedException {
        List<String> lent = deployState.objects().keySet().stream()
                .filter(object -> !helmState.has(object))
                .toList();
        lent.forEach(object -> helm.create(deployState.objects().get(object), "helm"));
        Side deploySide = run(command.program(), arguments, deploy, deployState);
        Side helmSide = run(command.program(), arguments, helm, helmState);
        NamespaceState after = helmSide.after();
        List<String> unclaimed = lent.stream()
                .filter(object -> after.has(object)
                        && !after.manifest().isEmpty()
                        && !after.manifest().containsKey(object))
                .toList();
        if (!unclaimed.isEmpty()) {
            unclaimed.forEach(helm::delete);
            helmSide = new Side(helmSide.before(), helmSide.result(), helmSide.hooks(), helm.snapshot());
        }
        return new Turn(
                command, helmSide, deploySide, Set.of(), Set.copyOf(everDeclared), Set.copyOf(createdByAPerson), false);
    }

    /** If not, deploy's verdict would rightly fail the release, and Helm, which does not wait, would pass it. */
    private boolean podsCanStart(CommandStep command) {
        Map<String, ObjectNode> manifest =
                command.chart().map(chart -> chart.app().objects()).orElseGet(() -> restoredManifest(command));
        return PodInputs.missingFrom(manifest).stream()
                .allMatch(input -> deployState.has(input) && !input.startsWith("serviceaccount/"));
    }

    private Map<String, ObjectNode> restoredManifest(CommandStep command) {
        if (!command.verb().equals("rollback")) {
            return Map.of();
        }
        Optional<Long> target =
                command.flags().stream().findFirst().map(Long::valueOf).or(this::lastGoodRevision);
        return helmState.revisions().stream()
                .filter(revision -> target.equals(Optional.of(revision.number())))
                .findFirst()
                .map(StoredRevision::manifest)
                .orElse(Map.of());
    }

    private Optional<Long> lastGoodRevision() {
        return helmState.latest().map(latest -> goodRevisions.lower(latest.number()));
    }

    private static Side idle(NamespaceState state, int exitCode, String why) {
        return new Side(state, new ProgramResult(exitCode, "(not run: " + why + ")"), List.of(), state);
    }

    private Side run(Program program, List<String> arguments, TwinNamespace namespace, NamespaceState before)
            throws IOException, InterruptedException {
        namespace.startRecordingHooks();
        ProgramResult result = programs.run(program, arguments, namespace.name());
        return new Side(before, result, namespace.recordedHooks(), namespace.snapshot());
    }

    private Side rollBackToLastGood() throws IOException, InterruptedException {
        onDeparture.accept(Departure.ROLLBACK_TARGETS_THE_LAST_GOOD_REVISION);
        Optional<StoredRevision> latest = helmState.latest();
        Long target = lastGoodRevision().orElse(null);
        if (target == null) {
            return idle(helmState, 1, "no earlier revision was good");
        }
        if (helmState.latestIs("deployed") && latest.orElseThrow().description().equals("Rollback to " + target)) {
            return idle(helmState, 0, "the deployed revision is a copy of the last good one");
        }
        return run(Program.HELM3, List.of("rollback", Programs.RELEASE, target.toString()), helm, helmState);
    }

    private Set<String> owedHooks(CommandStep command) {
        boolean retries = command.verb().equals("upgrade")
                && !command.flags().contains("--no-hooks")
                && helmState.latestIs("failed")
                && !hasSucceededSinceInstall();
        return command.chart().filter(chart -> retries).stream()
                .flatMap(chart -> chart.hooks().stream())
                .filter(hook -> hook.runsOn("install") && !hook.runsOn("upgrade"))
                .filter(hook -> !isKnownToSucceed(command, hook))
                .map(ChartHook::object)
                .collect(Collectors.toSet());
    }

    /** By name and content. A hook that the chart makes fail has other content than when it succeeded. */
    private boolean isKnownToSucceed(CommandStep command, ChartHook hook) {
        return succeededHooks.contains(new HookRun(hook.object(), hook.renderedForAnInstall()))
                && !hook.object().equals(command.chart().orElseThrow().fault());
    }

    /** A reinstall by Helm marks the uninstalled revision as superseded, and then the records no longer tell. */
    private boolean hasSucceededSinceInstall() {
        return deployState.revisions().stream()
                .filter(revision -> revision.is("deployed") || revision.is("superseded") || revision.is("uninstalled"))
                .reduce((earlier, later) -> later)
                .filter(revision -> !revision.is("uninstalled"))
                .isPresent();
    }

    private List<String> compare(Turn turn) {
        boolean byDeploy = turn.byDeploy();
        if (byDeploy
                && Departure.HELM_CANNOT_ROLL_BACK
                        .matcher(turn.helm().result().output())
                        .find()) {
            end(Departure.A_ROLLBACK_RESTORES_ALL_THAT_IT_CAN);
            return turn.deploy().after().latestIs("deployed") ? List.of() : List.of("deploy did not roll back");
        }
        if (byDeploy
                && Departure.HELM_STOPS_AT_A_HOOK
                        .matcher(turn.helm().result().output())
                        .find()) {
            end(Departure.A_HOOK_THAT_WAS_LEFT_RUNS_AGAIN);
            return turn.deploy().result().output().contains("already exists")
                    ? List.of("deploy stopped at the hook too")
                    : List.of();
        }
        List<String> problems = new ArrayList<>();
        if (byDeploy && isRefusedForItsRoute(turn)) {
            end(Departure.A_ROUTE_THAT_WOULD_LOSE_ITS_BACKEND_IS_REFUSED);
            return problems;
        }
        int helmsCode = turn.helm().result().exitCode();
        int deploysCode = turn.deploy().result().exitCode();
        if (helmsCode != deploysCode) {
            problems.add("the exit code is " + helmsCode + " under Helm, " + deploysCode + " under deploy");
        }
        if (byDeploy && fault(turn).equals(TwinChart.INVALID_OBJECT)) {
            end(Departure.AN_INVALID_OBJECT_FAILS_BEFORE_THE_APPLY);
            if (!turn.deploy().after().objects().equals(turn.deploy().before().objects())) {
                problems.add("deploy changed objects before it refused an invalid one");
            }
            return problems;
        }
        compareHooks(turn, problems);
        if (byDeploy && !turn.failed() && storedARevision(turn.deploy())) {
            checkThatItWorks(turn, problems);
        }
        for (Difference difference :
                Difference.between(turn.helm().after(), turn.deploy().after())) {
            if (isStillToBePruned(turn, difference)) {
                continue;
            }
            Stream.of(Departure.values())
                    .filter(departure -> departure.allows(turn, difference))
                    .findFirst()
                    .ifPresentOrElse(onDeparture, () -> problems.add(difference.toString()));
        }
        return problems;
    }

    private static boolean storedARevision(Side side) {
        return !side.after().revisions().equals(side.before().revisions());
    }

    /** To agree with Helm is not enough here, since Helm neither waits for pods nor retains what they require. */
    private static void checkThatItWorks(Turn turn, List<String> problems) {
        NamespaceState after = turn.deploy().after();
        after.manifest().forEach((id, object) -> {
            if (turn.awaited() && PodInputs.runsPods(object) && !after.hasReadyPodOf(id)) {
                problems.add("deploy passed, and " + id + " has no ready pod");
            }
            PodInputs.required(object.at(PodInputs.POD_SPEC)).stream()
                    .filter(input -> !input.startsWith("serviceaccount/"))
                    .filter(input -> turn.deploy().before().has(input) && !after.has(input))
                    .forEach(input -> problems.add("deploy deleted " + input + ", which " + id + " requires"));
        });
    }

    /** The refusal counts only if it changed nothing, and the Ingress has a backend now and would have none. */
    private static boolean isRefusedForItsRoute(Turn turn) {
        NamespaceState before = turn.deploy().before();
        return turn.failed()
                && turn.deploy().after().objects().equals(before.objects())
                && turn.deploy().result().output().contains("Ingress/")
                && App.Part.INGRESS.ids.stream()
                        .filter(before::has)
                        .anyMatch(ingress ->
                                before.has(App.backend(before.objects().get(ingress))))
                && turn.command()
                        .chart()
                        .filter(chart -> chart.app().routesToNothing())
                        .isPresent();
    }

    /** An earlier turn has allowed it, and only a new revision that deploy brings to success has to prune it. */
    private static boolean isStillToBePruned(Turn turn, Difference difference) {
        Side side = turn.deploy();
        return difference.isWholeObject()
                && difference.helm().isMissingNode()
                && side.before().has(difference.object())
                && !turn.helm().before().has(difference.object())
                && (!turn.byDeploy() || turn.failed() || !storedARevision(side));
    }

    private void compareHooks(Turn turn, List<String> problems) {
        List<HookRun> ran = new ArrayList<>(turn.deploy().hooks());
        if (ran.removeIf(hook -> supportsAnOwedJob(turn, hook))) {
            onDeparture.accept(Departure.A_RETRY_MAKES_AGAIN_WHAT_AN_OWED_JOB_MAY_READ);
        }
        List<HookRun> notOwed = ran.stream()
                .filter(hook -> !turn.owedHooks().contains(hook.object()))
                .toList();
        if (!notOwed.equals(turn.helm().hooks())) {
            problems.add("the hooks are " + turn.helm().hooks() + " under Helm, " + ran + " under deploy");
        }
        if (!turn.failed() && ran.size() - notOwed.size() != turn.owedHooks().size()) {
            problems.add("the install hooks " + turn.owedHooks() + " were owed, and deploy ran " + ran);
        }
    }

    private static boolean supportsAnOwedJob(Turn turn, HookRun hook) {
        return turn.owedHooks().stream().anyMatch(owed -> owed.startsWith("job/"))
                && hook.object().startsWith("configmap/")
                && !turn.owedHooks().contains(hook.object())
                && !turn.helm().hooks().contains(hook)
                && !turn.deploy().before().has(hook.object());
    }

    private void end(Departure departure) {
        onDeparture.accept(departure);
        ended = true;
    }

    private static String fault(Turn turn) {
        return turn.command().chart().map(TwinChart::fault).orElse("");
    }

    private void remember(Turn turn) {
        helmState = turn.helm().after();
        deployState = turn.deploy().after();
        // Helm is stuck in these states, so later steps would compare nothing.
        ended |= helmState.latestIs("pending-rollback") || helmState.latestIs("uninstalling");
        if (turn.helm().before().latestIs("uninstalled")
                && turn.failed()
                && helmState.revisions().isEmpty()
                && deployState.revisions().equals(turn.deploy().before().revisions())) {
            end(Departure.A_FAILED_ATOMIC_REINSTALL_LEAVES_THE_KEPT_HISTORY);
        }
        if (ended) {
            return;
        }
        helmState
                .revisions()
                .forEach(revision -> everDeclared.addAll(revision.manifest().keySet()));
        helmState
                .latest()
                .filter(latest -> latest.is("deployed") || latest.is("uninstalled"))
                .ifPresent(latest -> goodRevisions.add(latest.number()));
        if (turn.byDeploy() && turn.command().verb().equals("upgrade") && storedARevision(turn.deploy())) {
            // A hook that runs no pod is compared with the last try alone, which has rendered it with its own number.
            succeededHooks.removeIf(hook ->
                    hook.object().startsWith("configmap/") && !hook.rendered().equals(TwinChart.CONSTANT));
        }
        turn.deploy().hooks().stream()
                .filter(hook -> !hook.object().equals(fault(turn)))
                .forEach(succeededHooks::add);
        if (helmState.revisions().isEmpty() || helmState.latestIs("uninstalled")) {
            succeededHooks.clear();
        }
        if (helmState.revisions().isEmpty()) {
            goodRevisions.clear();
        }
        copyDeparturesToHelm();
    }

    /**
     * Makes Helm's objects equal to deploy's, so that an allowed difference does not hide later ones. An object that
     * deploy has yet to prune is not copied, because Helm could not roll back with it there.
     */
    private void copyDeparturesToHelm() {
        List<String> differing = Difference.between(helmState, deployState).stream()
                .map(Difference::object)
                .filter(object -> helmState.has(object) || !isOwedPruning(object))
                .distinct()
                .toList();
        for (String object : differing) {
            if (helmState.has(object)) {
                helm.delete(object);
            }
            if (deployState.has(object)) {
                helm.create(deployState.objects().get(object), "helm");
            }
        }
        if (!differing.isEmpty()) {
            helmState = helm.snapshot();
        }
    }

    private boolean isOwedPruning(String object) {
        return !helmState.manifest().isEmpty()
                && everDeclared.contains(object)
                && NamespaceState.isMarkedAsOwned(deployState.objects().get(object));
    }
}
