package deploy.cli;

import deploy.action.Upgrade;
import deploy.cli.PlanFlags.PlanOutput;
import deploy.cli.RunFlags.UpdateFlags;
import deploy.helm.Helm;
import deploy.model.ObjectId;
import deploy.policy.Policy;
import deploy.report.Event.Outcome;
import deploy.report.PlanReport;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.Item;
import deploy.util.DeployException;
import deploy.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The plan, behind the flags of the helm-diff plugin. The launcher comes here only if that is not installed. */
@Command(
        name = "diff",
        customSynopsis = {
            "deploy diff upgrade NAME CHART [flags]",
            "  deploy diff revision NAME REVISION [REVISION] [flags]"
        },
        header = "Show the plan, or compare two revisions, unless helm-diff is installed.")
final class DiffCommand extends ChartCommand {
    @Mixin
    final UpgradeFlags upgrade = new UpgradeFlags();

    @Mixin
    final UpdateFlags update = runFlags.update;

    @Mixin
    final HelmDiffFlags flags = new HelmDiffFlags();

    @Option(names = "--detailed-exitcode", description = "Exit with 2 if there are changes")
    @Variable("DEPLOY_DETAILED_EXITCODE")
    boolean detailedExitcode;

    /** The plugin's --color takes no value, and Helm's does. */
    @Override
    List<String> respell(List<String> words, Map<String, String> environment) {
        List<String> respelt = new ArrayList<>();
        String colour = environment.getOrDefault("HELM_DIFF_COLOR", "");
        if (colour.matches("true|false")) {
            respelt.add(respell("--color=" + colour));
        }
        words.forEach(word -> respelt.add(respell(word)));
        return respelt;
    }

    private static String respell(String word) {
        return switch (word) {
            case "--color", "--color=true" -> "--color=always";
            case "--no-color", "--no-color=true", "--color=false" -> "--color=never";
            default -> word;
        };
    }

    @Override
    Success run(Invocation invocation) {
        String topic = operands.isEmpty() ? "" : operands.get(0);
        if (!topic.matches("upgrade|revision")) {
            throw new DeployException(
                    "without the helm-diff plugin, there are only: deploy diff upgrade NAME CHART, and deploy diff revision NAME REVISION [REVISION]");
        }
        operands = operands.subList(1, operands.size());
        List<Pattern> hidden = Lists.map(flags.suppressLines, DiffCommand::pattern);
        detail.full |= format() == PlanOutput.JSON;
        boolean changes = topic.equals("upgrade") ? upgrade(invocation, hidden) : revision(invocation, hidden);
        return new Success(Outcome.DRY_RUN, "", detailedExitcode && changes ? 2 : 0);
    }

    /** Without a second revision, the latest is taken. */
    private boolean revision(Invocation invocation, List<Pattern> hidden) {
        if (operands.size() < 2 || operands.size() > 3) {
            throw new DeployException(
                    "\"deploy diff revision\" requires a release and one or two revisions\n\nUsage:  deploy diff revision NAME REVISION [REVISION] [flags]");
        }
        int to = operands.size() == 3 ? RollbackCommand.parseRevision(operands.get(2)) : 0;
        Policy shown = runFlags.policy(operands.get(0), invocation);
        invocation
                .context()
                .events()
                .redactor()
                .unmask(secret -> shown.of(secret).unmask());
        PlanReport changes = invocation
                .revisions(operands.get(0))
                .compare(RollbackCommand.parseRevision(operands.get(1)), to, flags.includeTests, detail.detail());
        print(invocation.outputs(), changes, hidden);
        return !changes.items().isEmpty();
    }

    private boolean upgrade(Invocation invocation, List<Pattern> hidden) {
        requireOperands(2, 2);
        // helmfile gives --create-namespace to the upgrade alone.
        chart.createNamespace = true;
        boolean mayInstall = flags.allowUnreleased || upgrade.install;
        Upgrade.Entry entry = mayInstall ? Upgrade.Entry.UPGRADE_OR_INSTALL : Upgrade.Entry.UPGRADE;
        Upgrade.PlanResult result =
                action(invocation, chart.options(entry, false, false)).plan(flags.includeTests);
        PlanReport plan = result.plan();

        Outputs outputs = invocation.outputs();
        print(outputs, plan, hidden);
        // helmfile compares every release before it applies the first, which may be what cures a refusal.
        plan.refusals().forEach(why -> outputs.events().warn("as things stand, the upgrade would be refused: " + why));
        return !plan.items().isEmpty() || !result.deployed();
    }

    private PlanOutput format() {
        return switch (flags.output) {
            case "json", "structured" -> PlanOutput.JSON;
            case "markdown" -> PlanOutput.MARKDOWN;
            default -> PlanOutput.TABLE;
        };
    }

    private void print(Outputs outputs, PlanReport plan, List<Pattern> hidden) {
        outputs.print(plan.showing(item -> shownFields(item, hidden), id -> !isSuppressed(id)), format());
    }

    private boolean isSuppressed(ObjectId id) {
        return flags.output.equals("simple")
                || flags.suppress.contains(id.kind())
                || (flags.suppressSecrets && id.is("Secret"));
    }

    private List<Field> shownFields(Item item, List<Pattern> hidden) {
        Predicate<String> matches =
                text -> Lists.any(hidden, pattern -> pattern.matcher(text).find());
        return item.fields().stream()
                .filter(field -> !isSuppressed(item.id()))
                .map(field ->
                        field.withoutLines(line -> matches.test(line) || matches.test(field.path() + ": " + line)))
                .filter(field -> hidden.isEmpty()
                        || !field.removed().isEmpty()
                        || !field.added().isEmpty())
                .toList();
    }

    private static Pattern pattern(String text) {
        try {
            return Pattern.compile(text);
        } catch (PatternSyntaxException e) {
            throw new DeployException(
                    ParsedFlags.invalidArgument("--suppress-output-line-regex", text, e.getDescription()));
        }
    }

    @Override
    void warnOfIgnoredFlags(Helm helm, Consumer<String> warn) {
        super.warnOfIgnoredFlags(helm, warn);
        if (flags.showSecrets) {
            warn.accept("--show-secrets has no effect: a plan never shows a Secret's values");
        }
    }
}
