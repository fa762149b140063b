package deploy;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import deploy.argo.RolloutPauses;
import deploy.argo.RolloutRule;
import deploy.argo.RolloutStatus;
import deploy.cli.Host;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.KubeWriter;
import deploy.kube.RunContext;
import deploy.kube.Transport;
import deploy.plan.Recreation;
import deploy.plan.delete.DeletionDecision;
import deploy.plan.delete.DeletionGuard;
import deploy.release.ReleaseStore;
import deploy.track.Rules;
import deploy.track.Tracker;
import deploy.util.Parallel;
import deploy.util.StopSignal;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** The table in docs/reference/architecture.md. */
    private static final List<String> TOP_TO_BOTTOM = List.of(
            "deploy.cli",
            "deploy.action",
            "deploy.saved",
            "deploy.helm",
            "deploy.execute",
            "deploy.plan.check",
            "deploy.plan.canary",
            "deploy.plan.drift",
            "deploy.plan",
            "deploy.plan.diff",
            "deploy.plan.delete",
            "deploy.plan.fields",
            "deploy.argo",
            "deploy.release.lock",
            "deploy.release",
            "deploy.health",
            "deploy.track",
            "deploy.diagnose",
            "deploy.readiness.workload",
            "deploy.readiness.pod",
            "deploy.readiness",
            "deploy.readiness.custom",
            "deploy.policy",
            "deploy.expression",
            "deploy.graph",
            "deploy.kube.config",
            "deploy.kube",
            "deploy.report.format",
            "deploy.report",
            "deploy.redact",
            "deploy.model",
            "deploy.yaml",
            "deploy.util");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .importUrl(Tracker.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void everyClassIsInAPackageOfTheTable() {
        classes()
                .should()
                .resideInAnyPackage(TOP_TO_BOTTOM.toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void importsPointDownTheTableOnly() {
        for (int row = 1; row < TOP_TO_BOTTOM.size(); row++) {
            noClasses()
                    .that()
                    .resideInAPackage(TOP_TO_BOTTOM.get(row))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(TOP_TO_BOTTOM.subList(0, row).toArray(String[]::new))
                    .check(PRODUCT);
        }
    }

    @Test
    void topLevelPackagesAreFreeOfCycles() {
        slices().matching("deploy.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void rulesUseNoClientInformerOutputClockOrThread() {
        noClasses()
                .that(resideInAnyPackage("deploy.readiness..", "deploy.expression")
                        .or(belongToAnyOf(Rules.class, RolloutRule.class, RolloutStatus.class, RolloutPauses.class)))
                .should()
                .dependOnClassesThat(resideInAnyPackage("deploy.kube..", "deploy.report..", "org.slf4j..", "java.net..")
                        .and(not(type(ApiResource.class).or(type(ApiResource[].class))))
                        .or(belongToAnyOf(Clock.class, System.class, Thread.class, Parallel.class, StopSignal.class)))
                .check(PRODUCT);
    }

    @Test
    void trackingKnowsArgoRolloutsOnlyThroughTheRuleInterface() {
        noClasses()
                .that()
                .resideInAnyPackage("deploy.track..", "deploy.readiness..", "deploy.diagnose..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("deploy.argo..")
                .check(PRODUCT);
    }

    /** Lists the verbs that read, so that a new verb that writes is refused too. */
    @Test
    void trackingAndDiagnosisOnlyRead() {
        noClasses()
                .that()
                .resideInAnyPackage("deploy.track", "deploy.diagnose")
                .should()
                .accessTargetWhere(targetOwner(type(KubeClient.class))
                        .and(not(target(nameMatching("get|list|forEach|endOfLog|followLog|with(out)?[A-Z].*")))))
                .check(PRODUCT);
    }

    @Test
    void nothingPrintsAroundTheRedactor() {
        noClasses()
                .should()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "err")
                .check(PRODUCT);
        noClasses().should().callMethod(Throwable.class, "printStackTrace").check(PRODUCT);
        noClasses()
                .that()
                .haveNameNotMatching("deploy\\.cli\\.(Cli|Outputs|Host).*")
                .should()
                .callMethod(Host.Outlet.class, "stream")
                .check(PRODUCT);
        noClasses()
                .that()
                .haveNameNotMatching("deploy\\.cli\\.Outputs.*")
                .and()
                .resideOutsideOfPackage("deploy.report.format")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("deploy.report.format")
                .andShould()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Screen|Console|PlanFormat|\\w+Report)")
                .check(PRODUCT);
    }

    @Test
    void theTimeOfDayComesFromAnInjectedClock() {
        noClasses().should().callMethod(Instant.class, "now").check(PRODUCT);
    }

    /** Release records are the store's own, and no object of a chart. */
    @Test
    void onlyTheExecutorWritesTheObjectsOfARelease() {
        noClasses()
                .that()
                .resideOutsideOfPackage("deploy.execute")
                .and()
                .doNotBelongToAnyOf(ReleaseStore.class)
                .should()
                .accessTargetWhere(targetOwner(type(KubeClient.class)).and(target(nameMatching("writer"))))
                .check(PRODUCT);
        noClasses()
                .that()
                .doNotBelongToAnyOf(KubeClient.class, KubeWriter.class)
                .should()
                .accessTargetWhere(targetOwner(type(KubeWriter.class)).and(target(nameMatching("<init>"))))
                .check(PRODUCT);
    }

    /** Recreation only asks for a dry run of the deletion. */
    @Test
    void noDeletionGoesRoundTheGuard() {
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName("deploy.execute.Deleter")
                .and()
                .doNotBelongToAnyOf(ReleaseStore.class, Recreation.class)
                .should()
                .accessTargetWhere(targetOwner(type(KubeWriter.class)).and(target(nameMatching("delete.*"))))
                .check(PRODUCT);
        noClasses()
                .that()
                .doNotBelongToAnyOf(DeletionGuard.class, DeletionDecision.Permit.class)
                .should()
                .accessTargetWhere(
                        targetOwner(type(DeletionDecision.Permit.class)).and(target(nameMatching("<init>"))))
                .check(PRODUCT);
        noClasses()
                .that()
                .resideOutsideOfPackage("deploy.kube..")
                .should()
                .dependOnClassesThat(type(Transport.Request.class))
                .check(PRODUCT);
    }

    @Test
    void actionsAreGivenTheirClient() {
        noClasses()
                .that()
                .resideInAnyPackage("deploy.action", "deploy.execute", "deploy.plan..", "deploy.release..")
                .should()
                .accessTargetWhere(targetOwner(type(RunContext.class)).and(target(nameMatching("of|<init>"))))
                .check(PRODUCT);
    }
}
