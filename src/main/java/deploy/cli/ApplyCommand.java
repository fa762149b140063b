package deploy.cli;

import deploy.action.Upgrade;
import deploy.cli.RunFlags.UpdateFlags;
import deploy.helm.Helm;
import deploy.release.StorageDriver;
import deploy.saved.PlanFile;
import deploy.saved.PlanKey;
import deploy.saved.SavedPlan;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** An upgrade whose chart and flags come from a saved plan. It has the fields of all those flags, and accepts few of them itself. */
@Command(
        name = "apply",
        customSynopsis = "deploy apply FILE [flags]",
        description = "deploy apply web.plan --report report.json",
        header = "Apply a plan that deploy plan --out has saved, unless it is out of date.")
final class ApplyCommand extends DeployCommand {
    private static final Set<String> ALSO_ITS_OWN = Set.of("--check-command", "--logs", "--hide-logs", "--hide-notes");

    @Mixin
    final UpgradeFlags upgrade = new UpgradeFlags();

    @Mixin
    final UpdateFlags update = runFlags.update;

    private @Nullable SavedPlan saved;

    @Override
    CommandSpec spec() {
        CommandSpec spec = super.spec();
        List<OptionSpec> foreign = Lists.concat(
                SavedFlags.in(spec),
                Objects.requireNonNull(spec.mixins().get("render")).options(),
                List.of(spec.findOption("--diff"), spec.findOption("--hide-secret")));
        Lists.filter(foreign, option -> !ALSO_ITS_OWN.contains(new Flag(option).name()))
                .forEach(spec::remove);
        return spec;
    }

    @Override
    void prepare(ParsedFlags flags, Host host, Helm helm) {
        CommandSpec all = super.spec();
        Lists.first(flags.unknown(), flag -> all.findOption(flag) != null).ifPresent(flag -> {
            throw new DeployException(
                    "unknown flag: " + flag + ". apply keeps the flags of its plan, so give it to deploy plan");
        });
        flags.throwIfErrors();
        requireOperands(1, 1);
        saved = new PlanFile(Path.of(operands.get(0)), new PlanKey(host.environment())).read();
        String namespace = saved.release().namespace();
        // HELM_NAMESPACE counts too, since that is how Helm passes -n to a plugin.
        if (!connection.namespace.isEmpty() && !connection.namespace.equals(namespace)) {
            throw new DeployException("the plan was made for the namespace " + namespace + ", and not for "
                    + connection.namespace + ". To apply it there, give -n " + namespace);
        }
        connection.namespace = namespace;
        SavedPlan.Settings settings = saved.settings();
        String driver = settings.variables().getOrDefault(SavedFlags.DRIVER, "");
        if (StorageDriver.named(driver) != StorageDriver.named(host.variable(SavedFlags.DRIVER))) {
            throw new DeployException("the plan was made with " + SavedFlags.DRIVER + "="
                    + (driver.isEmpty() ? "secret" : driver) + ", so set that for apply too. Nothing was changed");
        }
        flags.add(SavedFlags.in(all), settings.flags(), settings.variables());
        flags.throwIfErrors();
        settings.files()
                .forEach((name, content) ->
                        runFlags.files.put(name, Base64.getDecoder().decode(content)));
        helm.assumeMajor(settings.helmMajor());
        chart.diff = true;
    }

    @Override
    Success run(Invocation invocation) {
        if (saved().settings().hadCheckCommand() && checking.commands.isEmpty()) {
            invocation
                    .outputs()
                    .events()
                    .warn("the plan was made with --check-command, which runs only if it is given to apply too");
        }
        return deploy(invocation, chart.options(Upgrade.Entry.UPGRADE_OR_INSTALL, false, upgrade.skipUnchanged));
    }

    @Override
    Upgrade action(Invocation invocation, Upgrade.Options options) {
        ReleaseWiring wiring =
                invocation.open(namedRelease(), saved().settings().commit());
        releaseName = namedRelease();
        return wiring.apply(options, saved(), invocation.connection().server());
    }

    @Override
    String namedRelease() {
        return saved == null ? "" : saved.release().name();
    }

    private SavedPlan saved() {
        return Objects.requireNonNull(saved);
    }
}
