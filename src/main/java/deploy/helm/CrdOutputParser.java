package deploy.helm;

import deploy.model.KubeObject;
import deploy.model.Manifest;
import deploy.util.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the objects of crds/ in Helm's output, which does not mark where a file ends. */
final class CrdOutputParser {
    private static final String HEADER = "---\n# Source: ";
    private static final Pattern FROM_CRDS = Pattern.compile(HEADER + "[^/\n]+(/charts/[^/\n]+)*/crds/");
    private static final Pattern CRD_KIND = Pattern.compile("(?m)^kind: [\"']?CustomResourceDefinition");
    private static final Pattern TOP_LEVEL_KEY = Pattern.compile("\\w+:");

    private CrdOutputParser() {}

    /**
     * `helm template` prints crds/ first, then the templates. A file that was itself made by `helm template` has headers
     * of its own, so CRDs after the last crds/ header are searched for in the files' text.
     *
     * @param files the text of every file in crds/
     */
    static List<KubeObject> inTemplateOutput(String output, Supplier<String> files) {
        List<String> parts =
                Lists.filter(List.of(output.split("(?m)^(?=" + HEADER + ")")), part -> part.startsWith(HEADER));
        int end = parts.size();
        while (end > 0 && !FROM_CRDS.matcher(parts.get(end - 1)).lookingAt()) {
            end--;
        }
        if (end > 0 && end < parts.size() && CRD_KIND.matcher(parts.get(end)).find()) {
            String text = files.get();
            while (end < parts.size() && text.contains(parts.get(end).strip())) {
                end++;
            }
        }
        return Lists.flatMap(parts.subList(0, end), Manifest::objects);
    }

    /** Helm 3's `show crds` puts nothing between two files, so a top-level key that comes again starts a document. */
    static List<KubeObject> inShowOutput(String output) {
        StringBuilder documents = new StringBuilder();
        Set<String> keys = new HashSet<>();
        for (String line :
                output.replaceAll("(?m)^(Pulled|Digest): .*\n", "").lines().toList()) {
            Matcher key = TOP_LEVEL_KEY.matcher(line);
            if (line.startsWith("---")) {
                keys.clear();
            } else if (key.lookingAt() && !keys.add(key.group())) {
                keys.retainAll(Set.of(key.group()));
                documents.append("---\n");
            }
            documents.append(line).append('\n');
        }
        return Manifest.objects(documents.toString());
    }
}
