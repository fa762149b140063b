package deploy.twin;

import static deploy.twin.HistoryStep.Editor.CONTROLLER;

import deploy.util.Json;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Every way in which deploy may differ from Helm 3. Each has a row in docs/from-helm.md. */
@SuppressWarnings("ImmutableEnumChecker") // the rules hold no state
enum Departure {
    /** Helm is given the number of the last good revision. See {@link HistoryPlayer}. */
    ROLLBACK_TARGETS_THE_LAST_GOOD_REVISION((turn, difference) -> false),

    /** Helm fails halfway, deploy before it changes anything. The history ends there. */
    AN_INVALID_OBJECT_FAILS_BEFORE_THE_APPLY((turn, difference) -> false),

    /** An Ingress names a Service that leaves the chart, while its workload stays. The history ends there. */
    A_ROUTE_THAT_WOULD_LOSE_ITS_BACKEND_IS_REFUSED((turn, difference) -> false),

    /** Helm gives up on an object that exists but is not in the latest manifest. The history ends there. */
    A_ROLLBACK_RESTORES_ALL_THAT_IT_CAN((turn, difference) -> false),

    /** Helm's undo also deletes the records that {@code uninstall --keep-history} kept. The history ends there. */
    A_FAILED_ATOMIC_REINSTALL_LEAVES_THE_KEPT_HISTORY((turn, difference) -> false),

    /** Without before-hook-creation, Helm stops at the Job that an earlier run left. The history ends there. */
    A_HOOK_THAT_WAS_LEFT_RUNS_AGAIN((turn, difference) -> false),
    /** Those hooks must run, and may leave their objects. */
    A_RETRY_RUNS_THE_INSTALL_HOOKS_STILL_OWED(
            (turn, difference) -> turn.owedHooks().contains(difference.object())),

    /** The ConfigMap of an install hook that has succeeded, and that its delete policy has removed. */
    A_RETRY_MAKES_AGAIN_WHAT_AN_OWED_JOB_MAY_READ((turn, difference) -> false),

    /** Even if Helm has taken a turn since. */
    WHAT_ONLY_A_FAILED_REVISION_LEFT_IS_PRUNED((turn, difference) -> difference.isWholeObject()
            && isRemoved(turn, difference)
            && (turn.followsAFailure()
                    || turn.helm().before().revisions().stream()
                            .anyMatch(revision ->
                                    revision.is("failed") && revision.manifest().containsKey(difference.object())))
            && turn.everDeclared().contains(difference.object())),

    /** A ConfigMap, Secret or ServiceAccount. Every other kind goes right after the apply, as under Helm. */
    A_DROPPED_INPUT_IS_DELETED_ONLY_AFTER_SUCCESS(Departure::outlivesAFailure),

    /** Never RBAC, a ServiceAccount, or what pods read as optional. */
    A_CONFIG_MAP_OR_SECRET_THAT_IS_STILL_REQUIRED_IS_RETAINED((turn, difference) -> isSpared(turn, difference)
            && !difference.object().startsWith("serviceaccount/")
            && turn.helm().after().manifest().values().stream()
                    .anyMatch(object ->
                            PodInputs.required(object.at(PodInputs.POD_SPEC)).contains(difference.object()))),

    /** Without a wait, the old pods still ran when the command ended. */
    AN_INPUT_OF_RUNNING_PODS_IS_DELETED_BY_A_LATER_RUN((turn, difference) -> isSpared(turn, difference)
            && (turn.deploy().after().hasPodThatNames(difference.object())
                    || (!turn.awaited() && turn.deploy().before().hasPodThatNames(difference.object())))),

    THE_ONLY_WORKLOAD_BEHIND_A_SERVICE_OUTLIVES_A_FAILURE((turn, difference) -> isSpared(turn, difference)
            && turn.failed()
            && turn.deploy().before().hasReadyPodOf(difference.object())
            && App.Part.SERVICE.ids.stream()
                    .anyMatch(service -> turn.deploy().before().has(service)
                            && turn.helm().after().manifest().containsKey(service))),

    /** A revision that failed before its apply names it, and Helm deletes whatever a manifest names. */
    AN_OBJECT_THAT_WAS_NEVER_TAKEN_OVER_IS_NOT_DELETED((turn, difference) -> isSpared(turn, difference)
            && !NamespaceState.isMarkedAsOwned(turn.deploy().before().objects().get(difference.object()))),

    /** Helm's rollback deletes it, and its --cleanup-on-fail leaves the failed revision's content in it. */
    AN_UNDO_GIVES_AN_ADOPTED_OBJECT_BACK(Departure::isGivenBack),

    /** A person had deleted it, so the failed revision made it again, and Helm's --cleanup-on-fail deletes it. */
    A_CLEANUP_SPARES_WHAT_THE_DEPLOYED_REVISION_DECLARES((turn, difference) -> difference.isWholeObject()
            && difference.helm().isMissingNode()
            && turn.failed()
            && turn.command().flags().contains("--cleanup-on-fail")
            && !turn.helm().before().has(difference.object())
            && turn.helm().before().deployedDeclares(difference.object())),

    /** With no good revision to roll back to, Helm undoes nothing. deploy takes back what this try added. */
    AN_ATOMIC_RETRY_OF_A_FAILED_INSTALL_IS_UNDONE((turn, difference) -> turn.failed()
            && turn.command().flags().contains("--atomic")
            && turn.helm().result().output().contains("unable to find a previously successful release")
            && !turn.helm().before().manifest().containsKey(difference.object())
            && Objects.equals(
                    turn.deploy().before().objects().get(difference.object()),
                    turn.deploy().after().objects().get(difference.object()))),

    A_FIELD_THAT_A_FAILED_REVISION_LEFT_IS_REMOVED(
            (turn, difference) -> turn.followsAFailure() && isDroppedField(turn, difference)),

    A_KEY_DROPPED_FROM_STRING_DATA_IS_REMOVED(
            (turn, difference) -> difference.pointer().startsWith("/stringData/") && isDroppedField(turn, difference)),

    /** Helm leaves the deprecated twin of {@code serviceAccountName}, from which the server fills it in again. */
    A_DROPPED_SERVICE_ACCOUNT_NAME_IS_REMOVED((turn, difference) ->
            difference.pointer().matches(".*/serviceAccount(Name)?")
                    && isDroppedField(
                            turn,
                            new Difference(
                                    difference.object(),
                                    PodInputs.POD_SPEC + "/serviceAccountName",
                                    difference.helm(),
                                    difference.deploy()))),

    /** Helm 3 removes others' keys along with a map that the chart drops, or that a revision never came to apply. */
    A_FIELD_THAT_WAS_NEVER_DECLARED_IS_LEFT((turn, difference) -> !difference.isWholeObject()
            && difference.helm().isMissingNode()
            && Difference.isEdited(difference.deploy())
            && turn.appliedLately(difference).allMatch(JsonNode::isMissingNode)),

    /** Helm 3 compares only the two manifests of a custom resource. A controller's edit must still be left. */
    A_CUSTOM_RESOURCE_GETS_THE_CHARTS_VALUE(
            (turn, difference) -> difference.object().startsWith("widget/")
                    && !difference.deploy().isMissingNode()
                    && difference.deploy().equals(turn.declaredNow(difference))
                    && (!Difference.isBy(CONTROLLER, difference.helm())
                            || turn.declaredLately(difference).distinct().count() > 1));

    static final Pattern HELM_CANNOT_ROLL_BACK = Pattern.compile("no \\w+ with the name \"[^\"]+\" found");

    static final Pattern HELM_STOPS_AT_A_HOOK = Pattern.compile("\"hook-\\d+\" already exists");

    private final BiPredicate<Turn, Difference> rule;

    Departure(BiPredicate<Turn, Difference> rule) {
        this.rule = rule;
    }

    boolean allows(Turn turn, Difference difference) {
        return rule.test(turn, difference);
    }

    private static boolean isRemoved(Turn turn, Difference difference) {
        return difference.deploy().isMissingNode()
                && turn.declaredNow(difference).isMissingNode();
    }

    /** Whether deploy alone still has an object that the release no longer declares. */
    private static boolean isSpared(Turn turn, Difference difference) {
        return difference.isWholeObject()
                && difference.helm().isMissingNode()
                && turn.declaredNow(difference).isMissingNode()
                && turn.deploy().before().has(difference.object());
    }

    private static boolean isGivenBack(Turn turn, Difference difference) {
        String object = difference.object();
        List<String> flags = turn.command().flags();
        boolean undoesItself = turn.failed() && (flags.contains("--atomic") || flags.contains("--cleanup-on-fail"));
        boolean rollsBack = turn.command().verb().equals("rollback")
                || (undoesItself && turn.helm().after().latestIs("deployed"));
        JsonNode now = turn.deploy().after().objects().get(object);
        return now != null
                && turn.helm().before().has(object)
                && !turn.helm().before().deployedDeclares(object)
                && ((undoesItself && now.equals(turn.deploy().before().objects().get(object)))
                        || (rollsBack
                                && difference.isWholeObject()
                                && turn.createdByAPerson().contains(object)));
    }

    private static boolean isDroppedField(Turn turn, Difference difference) {
        return !difference.isWholeObject()
                && isRemoved(turn, difference)
                && turn.declaredLately(difference).anyMatch(value -> !value.isMissingNode());
    }

    /** Where Helm has deleted the object and made it anew, deploy's still holds what others wrote into it. */
    private static boolean outlivesAFailure(Turn turn, Difference difference) {
        String object = difference.object();
        if (!object.matches("(configmap|secret|serviceaccount)/.*")) {
            return false;
        }
        if (difference.isWholeObject()) {
            return isSpared(turn, difference)
                    && turn.failed()
                    && turn.helm().after().latestIs("failed");
        }
        JsonNode before = turn.deploy().before().objects().getOrDefault(object, Json.object());
        return (turn.droppedByFailedRevision(object) || !turn.helm().before().has(object))
                && Difference.isEdited(difference.deploy())
                && difference.deploy().equals(before.at(difference.pointer()));
    }
}
