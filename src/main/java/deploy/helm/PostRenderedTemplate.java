package deploy.helm;

import deploy.helm.HelmArgument.Use;
import deploy.util.Lists;
import deploy.util.StopSignal;
import deploy.yaml.Yaml;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** {@code helm template} with a post-renderer program, which Helm 4 refuses. The output is what Helm 3 would print. */
public record PostRenderedTemplate(String helm, Map<String, String> environment, StopSignal stop) {
    private static final List<String> FLAGS = List.of(ChartRequest.POST_RENDERER, "--post-renderer-args");

    /** Helm has the process's stdin and stderr. If it fails, the program does not run. */
    public HelmRunner.Output run(List<String> words) {
        List<String> command = new ArrayList<>(List.of(helm));
        List<HelmArgument> own = new ArrayList<>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            String[] parts = word.split("=", 2);
            if (FLAGS.contains(parts[0]) && (parts.length == 2 || rest.hasNext())) {
                own.add(new HelmArgument(Use.POST_RENDERER, parts[0], parts.length == 2 ? parts[1] : rest.next()));
            } else {
                command.add(word);
            }
        }
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectInput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().putAll(environment);
        HelmRunner.Output rendered = HelmProcess.run(builder, new byte[0], stop);
        ChartRequest request = new ChartRequest("", "", own);
        // Helm 3 writes the files of --output-dir without the post-renderer.
        boolean writesFiles = Lists.any(words, word -> word.matches("--output-dir(=.+)?"));
        return rendered.status() != 0 || writesFiles || request.postRenderer().isEmpty()
                ? rendered
                : new HelmRunner.Output(0, postRender(rendered.stdout(), request), "");
    }

    /** Helm prints the hooks last. */
    private String postRender(String rendered, ChartRequest request) {
        List<String> documents = List.of(rendered.split("(?m)^(?=---\n# Source: )"));
        int firstHook = documents.size();
        while (firstHook > 0 && isHook(documents.get(firstHook - 1))) {
            firstHook--;
        }
        String manifest = String.join("", documents.subList(0, firstHook));
        return new PostRenderer(request, environment, stop).apply(manifest).strip() + "\n"
                + String.join("", documents.subList(firstHook, documents.size()));
    }

    private static boolean isHook(String document) {
        return Lists.any(
                Yaml.documents(document),
                each -> each.content().at("/metadata/annotations").has("helm.sh/hook"));
    }
}
