package deploy.kube.config;

import deploy.util.Lists;
import deploy.yaml.Yaml;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Kubeconfig files, merged as in client-go: the first file to name an entry gives all of it. fabric8's loader is not
 * used, because it silently selects the current context in place of an unknown one.
 */
final class Kubeconfig {
    private static final List<String> KINDS = List.of("cluster", "user", "context");

    private record SectionName(String kind, String name) {}

    private final List<Path> files;
    private final Map<SectionName, KubeconfigSection> sections = new HashMap<>();
    private String currentContext = "";

    private Kubeconfig(List<Path> files) {
        this.files = files;
    }

    /** A file named by --kubeconfig must exist. Those in KUBECONFIG, and ~/.kube/config, may be missing. */
    static Kubeconfig load(String flag, Map<String, String> environment) {
        Kubeconfig merged = new Kubeconfig(flag.isEmpty() ? searchPath(environment) : List.of(LocalFiles.path(flag)));
        for (Path file : merged.files) {
            if (!flag.isEmpty() || !Files.notExists(file)) {
                merged.add(file);
            }
        }
        return merged;
    }

    List<Path> files() {
        return files;
    }

    String currentContext() {
        return currentContext;
    }

    Optional<KubeconfigSection> find(String kind, String name) {
        return Optional.ofNullable(sections.get(new SectionName(kind, name)));
    }

    /** The files that were looked for, to name in a message. */
    String origin() {
        return String.join(", ", files.stream().map(Path::toString).toList());
    }

    private static List<Path> searchPath(Map<String, String> environment) {
        String list = environment.getOrDefault("KUBECONFIG", "");
        if (list.isEmpty()) {
            return List.of(LocalFiles.path(environment.getOrDefault("HOME", "")).resolve(".kube/config"));
        }
        List<String> names = Lists.filter(List.of(list.split(File.pathSeparator)), name -> !name.isEmpty());
        return Lists.map(new LinkedHashSet<>(names), LocalFiles::path);
    }

    private void add(Path file) {
        KubeconfigSection root = new KubeconfigSection(parse(file), "kubeconfig " + file, file);
        String documentKind = root.text("kind");
        if (!documentKind.isEmpty() && !documentKind.equals("Config")) {
            throw root.error("kind must be Config, not " + documentKind);
        }
        if (currentContext.isEmpty()) {
            currentContext = root.text("current-context");
        }
        for (String kind : KINDS) {
            Set<String> names = new HashSet<>();
            for (KubeconfigSection entry : root.sections(kind + "s")) {
                String name = entry.text("name");
                if (!names.add(name)) {
                    throw root.error("duplicate name \"" + name + "\" in " + kind + "s");
                }
                String place = kind + " \"" + name + "\" in " + file;
                KubeconfigSection section = new KubeconfigSection(entry.node().path(kind), place, file);
                sections.putIfAbsent(new SectionName(kind, name), section);
            }
        }
    }

    private static JsonNode parse(Path file) {
        return Yaml.read(LocalFiles.read(file, "kubeconfig"), "kubeconfig " + file);
    }
}
