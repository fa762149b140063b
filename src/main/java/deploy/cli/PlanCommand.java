package deploy.cli;

import deploy.action.Upgrade;
import deploy.cli.PlanFlags.PlanOutput;
import deploy.cli.RunFlags.UpdateFlags;
import deploy.kube.config.Connection;
import deploy.release.RunInfo;
import deploy.report.PlanReport;
import deploy.saved.ClusterIdentity;
import deploy.saved.PlanFile;
import deploy.saved.PlanKey;
import deploy.saved.SavedPlan;
import deploy.util.DeployException;
import deploy.util.Lists;
import deploy.util.Parallel;
import deploy.util.Words;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        customSynopsis = "deploy plan NAME CHART [flags]",
        description = "deploy plan web ./chart -n shop -f values.yaml --out web.plan",
        header = "Show what an upgrade or first install would do, and change nothing.")
final class PlanCommand extends ChartCommand {
    @Mixin
    final UpgradeFlags upgrade = new UpgradeFlags();

    @Mixin
    final UpdateFlags update = runFlags.update;

    @Mixin
    final PlanFlags flags = new PlanFlags();

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Save the plan for deploy apply, encrypted under DEPLOY_PLAN_KEY")
    @Variable("DEPLOY_PLAN_OUT")
    String out = "";

    @Override
    Success run(Invocation invocation) {
        requireOperands(2, 2);
        if (out.isEmpty() && invocation.flags().has("--out")) {
            throw new DeployException("--out needs the name of a file");
        }
        detail.full |= flags.output == PlanOutput.JSON;
        Optional<Consumer<Upgrade.PlanResult>> save = out.isEmpty() ? Optional.empty() : Optional.of(saver(invocation));
        Upgrade.PlanResult result = action(invocation, chart.options(Upgrade.Entry.UPGRADE_OR_INSTALL, false, false))
                .plan(false);
        PlanReport plan = result.plan();
        invocation.outputs().print(plan, flags.output);
        if (!plan.refusals().isEmpty()) {
            throw new DeployException("the upgrade would be refused: " + Words.faults(plan.refusals()));
        }
        save.ifPresent(saver -> saver.accept(result));
        return flags.success(!plan.items().isEmpty());
    }

    /** Refuses a missing key now, and starts what is slow beside the render. */
    private Consumer<Upgrade.PlanResult> saver(Invocation invocation) {
        Map<String, String> environment = invocation.host().environment();
        Consumer<SavedPlan> writer = new PlanFile(Path.of(out), new PlanKey(environment)).writer();
        Connection connection = invocation.connection();
        Supplier<ClusterIdentity> cluster = Parallel.start(() ->
                ClusterIdentity.read(invocation.context().cluster(), connection.namespace(), connection.server()));
        return result -> {
            Set<String> kept = Set.copyOf(Lists.map(SavedFlags.in(spec()), option -> new Flag(option).name()));
            Map<String, String> files = new LinkedHashMap<>();
            runFlags.files.forEach(
                    (name, content) -> files.put(name, Base64.getEncoder().encodeToString(content)));
            Map<String, String> variables =
                    new LinkedHashMap<>(invocation.flags().variables(kept));
            variables.put(SavedFlags.DRIVER, invocation.host().variable(SavedFlags.DRIVER));
            SavedPlan.Settings settings = new SavedPlan.Settings(
                    invocation.flags().words(kept),
                    variables,
                    files,
                    invocation.helm().major(),
                    !checking.commands.isEmpty(),
                    RunInfo.in(environment).commit());
            writer.accept(result.saved(cluster.get(), settings));
            invocation.outputs().events().step("Saved the plan in " + out + ", for deploy apply");
        };
    }
}
