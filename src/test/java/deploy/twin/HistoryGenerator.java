package deploy.twin;

import deploy.twin.App.Part;
import deploy.twin.HistoryStep.CommandStep;
import deploy.twin.HistoryStep.Editor;
import deploy.twin.HistoryStep.Program;
import deploy.twin.TwinChart.ChartHook;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Makes one random history. It depends on the seed alone. */
final class HistoryGenerator {
    private static final List<String> OBJECTS =
            ChartField.DECLARED.stream().map(ChartField::object).distinct().toList();
    private static final List<List<String>> HOOK_EVENTS = Stream.of(
                    "pre-install",
                    "post-install",
                    "pre-upgrade",
                    "post-upgrade",
                    "pre-install,pre-upgrade",
                    "post-install,post-upgrade",
                    "pre-rollback",
                    "post-rollback",
                    "pre-upgrade,pre-rollback",
                    "pre-delete",
                    "post-delete")
            .map(events -> List.of(events.split(",", -1)))
            .toList();
    private static final List<String> DELETE_POLICIES = List.of(
            "",
            "",
            "before-hook-creation",
            "before-hook-creation,hook-succeeded",
            "before-hook-creation,hook-failed",
            "hook-succeeded,hook-failed",
            "hook-succeeded");

    private final SplittableRandom random;
    private final List<HistoryStep> steps = new ArrayList<>();
    private final Set<String> objects = new TreeSet<>();
    private final Map<ChartField, String> fields = new LinkedHashMap<>();
    private final List<ChartHook> hooks = new ArrayList<>();
    private String defaultValue = "old";
    private App app = App.NONE;
    private boolean podsHaveLackedAnInput;

    private HistoryGenerator(long seed) {
        random = new SplittableRandom(seed);
    }

    static List<HistoryStep> generate(long seed) {
        return new HistoryGenerator(seed).history();
    }

    private List<HistoryStep> history() {
        OBJECTS.stream().filter(object -> chance(65)).forEach(objects::add);
        ChartField.DECLARED.stream().filter(field -> chance(50)).forEach(this::declare);
        for (int i = random.nextInt(1, 5); i > 0; i--) {
            addHook(pick(List.of("job", "configmap")), pick(HOOK_EVENTS));
        }
        if (chance(75)) {
            app = firstApp();
        }
        install(false);
        for (int i = random.nextInt(2, 6); i > 0; i--) {
            while (chance(45)) {
                steps.add(edit());
            }
            int roll = random.nextInt(100);
            if (roll < 70) {
                upgrade();
            } else if (roll < 90) {
                command("rollback", chance(50) ? List.of() : List.of(String.valueOf(random.nextInt(1, 3))));
            } else {
                boolean keepsHistory = chance(50);
                command("uninstall", keepsHistory ? List.of("--keep-history") : List.of());
                if (i > 1) {
                    install(keepsHistory);
                }
            }
        }
        return steps;
    }

    private void install(boolean overHistory) {
        List<String> flags = chartFlags();
        String verb = pick(List.of("install", "upgrade"));
        if (verb.equals("upgrade") || overHistory) {
            flags.add(verb.equals("upgrade") ? "--install" : "--replace");
        }
        steps.add(new CommandStep(program(), verb, flags, Optional.of(chart("install"))));
    }

    private void upgrade() {
        for (int i = random.nextInt(6); i > 0; i--) {
            changeChart();
        }
        for (int i = app.equals(App.NONE) ? 0 : random.nextInt(4); i > 0; i--) {
            app = changedApp();
        }
        podsHaveLackedAnInput |= !PodInputs.missingFrom(app.objects()).isEmpty();
        List<String> flags = chartFlags();
        maybe(80, flags, "--install");
        maybe(20, flags, "--cleanup-on-fail");
        maybe(40, flags, pick(List.of("--reuse-values", "--reset-values", "--reset-then-reuse-values")));
        steps.add(new CommandStep(program(), "upgrade", flags, Optional.of(chart("upgrade"))));
    }

    private void command(String verb, List<String> flags) {
        steps.add(new CommandStep(program(), verb, flags, Optional.empty()));
    }

    /** May first add the step that creates an object to adopt. */
    private List<String> chartFlags() {
        List<String> flags = new ArrayList<>();
        if (chance(15)) {
            String object = pick(OBJECTS);
            objects.add(object);
            steps.add(new HistoryStep.Create(object, chance(50)));
            maybe(60, flags, "--take-ownership");
        }
        // Helm would wait until the timeout for such pods, in the upgrade or in its rollback.
        maybe(podsHaveLackedAnInput ? 0 : 20, flags, "--atomic");
        maybe(5, flags, "--no-hooks");
        maybe(40, flags, "--set=" + pick(List.of("a", "b")) + "=" + pick(List.of("1", "2", "null")));
        return flags;
    }

    private void changeChart() {
        int roll = random.nextInt(100);
        ChartField field = pick(ChartField.DECLARED);
        if (roll < 40) {
            declare(field);
        } else if (roll < 70) {
            fields.remove(field);
        } else if (roll < 90) {
            if (!objects.remove(field.object())) {
                objects.add(field.object());
            }
        } else if (roll < 95) {
            defaultValue = "new";
        } else {
            addHook(pick(List.of("job", "configmap")), pick(HOOK_EVENTS));
        }
    }

    private App firstApp() {
        App first = App.NONE.withPods(chance(45));
        for (Part part : Part.values()) {
            if (part == Part.WORKLOAD || mustStayNamed(first, part) || chance(65)) {
                first = first.with(part, pick(part.ids));
            }
        }
        return first;
    }

    private App changedApp() {
        int roll = random.nextInt(100);
        Part part = chance(20) ? Part.WORKLOAD : pick(List.of(Part.values()));
        if (roll < 8) {
            return app.withOptionalInputs(!app.optionalInputs());
        } else if (roll < 15) {
            return app.withNextImage();
        } else if (roll < 60) {
            return app.with(part, pick(part.ids));
        } else if (roll < 90 || mustStayNamed(app, part)) {
            return app.withoutObject(part);
        }
        return app.withoutObject(part).withoutReferenceTo(part);
    }

    /** Helm cannot take the name of a ServiceAccount out of a workload, whose pods would then never start. */
    private static boolean mustStayNamed(App app, Part part) {
        return app.realPods() && part == Part.ACCOUNT;
    }

    private void declare(ChartField field) {
        boolean takesAnyText = field.pointer().matches("/(data|stringData|spec/settings)/.*");
        String word = takesAnyText && chance(25) ? TwinChart.RELEASE_INFO : pick(List.of("red", "green", "blue"));
        fields.put(field, !field.empty().isEmpty() && chance(15) ? field.empty() : field.value(word));
    }

    private ChartHook addHook(String kind, List<String> events) {
        ChartHook hook = new ChartHook(
                kind + "/hook-" + hooks.size(), events, random.nextInt(-1, 2), pick(DELETE_POLICIES), chance(40));
        hooks.add(hook);
        return hook;
    }

    private TwinChart chart(String operation) {
        int roll = random.nextInt(100);
        String fault = roll < 30
                ? failingHook(operation).object()
                : roll < 33 ? TwinChart.RENDER_ERROR : roll < 36 ? TwinChart.INVALID_OBJECT : "";
        return new TwinChart(
                new TreeSet<>(objects), new LinkedHashMap<>(fields), app, List.copyOf(hooks), defaultValue, fault);
    }

    private ChartHook failingHook(String operation) {
        List<ChartHook> jobs = hooks.stream()
                .filter(hook -> hook.object().startsWith("job/") && hook.runsOn(operation))
                .toList();
        return jobs.isEmpty()
                ? addHook("job", List.of(pick(List.of("pre-", "post-", "post-")) + operation))
                : pick(jobs);
    }

    private HistoryStep edit() {
        if (chance(10)) {
            return new HistoryStep.Delete(pick(OBJECTS));
        }
        ChartField field = pick(chance(65) ? ChartField.DECLARED : ChartField.NEVER_DECLARED);
        Editor editor = pick(List.of(Editor.values()));
        return new HistoryStep.Edit(editor, field, editor == Editor.PERSON && chance(20));
    }

    private Program program() {
        return chance(80) ? Program.DEPLOY : pick(List.of(Program.HELM3, Program.HELM4));
    }

    private void maybe(int percent, List<String> flags, String flag) {
        if (chance(percent)) {
            flags.add(flag);
        }
    }

    private boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
