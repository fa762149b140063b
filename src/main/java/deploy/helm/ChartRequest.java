package deploy.helm;

import deploy.helm.HelmArgument.Use;
import deploy.util.Lists;
import java.util.List;
import java.util.Optional;

/** The chart that the user asked for, and the flags that Helm has to see. */
public record ChartRequest(String chart, String namespace, List<HelmArgument> arguments) {
    static final String POST_RENDERER = "--post-renderer";

    /** Helm's rule: --reset-values beats the two reuse flags. With none of them, old values are reused if no new ones are given. */
    public boolean reusesValues() {
        return has(Use.OLD_VALUES) ? !has("--reset-values") : !has(Use.VALUES);
    }

    /** Whether the chart's folder may change while it is rendered. */
    public boolean updatesDependencies() {
        return has(Use.DEPENDENCIES);
    }

    public Optional<String> postRenderer() {
        List<HelmArgument> flags = Lists.filter(arguments, each -> POST_RENDERER.equals(each.flag()));
        return Lists.last(Lists.map(flags, HelmArgument::value), value -> !value.isEmpty());
    }

    /** Helm 3 leaves out an empty one. */
    List<String> postRendererArguments() {
        List<HelmArgument> flags = Lists.filter(arguments, each -> each.flag().equals("--post-renderer-args"));
        return Lists.filter(Lists.map(flags, HelmArgument::value), value -> !value.isEmpty());
    }

    /** The same request with --reset-then-reuse-values in place of any flag about old values. */
    ChartRequest overNewDefaults() {
        List<HelmArgument> others = Lists.filter(arguments, each -> each.use() != Use.OLD_VALUES);
        HelmArgument flag = new HelmArgument(Use.OLD_VALUES, "--reset-then-reuse-values", "true");
        return new ChartRequest(chart, namespace, Lists.concat(others, List.of(flag)));
    }

    /** The flag's last value; empty if it was not given. */
    String value(String flag) {
        return Lists.last(arguments, each -> each.flag().equals(flag))
                .map(HelmArgument::value)
                .orElse("");
    }

    boolean has(String flag) {
        return arguments.stream().anyMatch(argument -> argument.flag().equals(flag));
    }

    private boolean has(Use use) {
        return arguments.stream().anyMatch(argument -> argument.use() == use);
    }

    /** Leaves out the arguments, which may hold secrets. */
    @Override
    public String toString() {
        return chart;
    }
}
