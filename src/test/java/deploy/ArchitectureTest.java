package deploy;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** The table in docs/architecture.md. */
    private static final List<String> TOP_TO_BOTTOM = List.of(
            "deploy.cli",
            "deploy.action",
            "deploy.helm",
            "deploy.apply",
            "deploy.plan",
            "deploy.prune",
            "deploy.apply.fields",
            "deploy.release.lock",
            "deploy.release",
            "deploy.track",
            "deploy.readiness",
            "deploy.policy",
            "deploy.readiness.custom",
            "deploy.kube.config",
            "deploy.kube",
            "deploy.report..",
            "deploy.model",
            "deploy.yaml",
            "deploy.util");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("deploy");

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
    void theTimeOfDayComesFromAnInjectedClock() {
        noClasses().should().callMethod(Instant.class, "now").check(PRODUCT);
    }
}
