package deploy.yaml;

import deploy.util.DeployException;

/** Where a piece of YAML starts, for error messages. */
record YamlLocation(String source, int line) {
    static final String UNNAMED = "manifest";

    YamlLocation plusLines(int lines) {
        return new YamlLocation(source, line + lines);
    }

    /** The exception has no cause, because a parser's own exception may quote secret text. */
    DeployException error(String problem) {
        return new DeployException((source.isEmpty() ? UNNAMED : source) + ", line " + line + ": " + problem);
    }
}
