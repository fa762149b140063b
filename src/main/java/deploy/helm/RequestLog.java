package deploy.helm;

import deploy.model.ObjectId;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Helm's stderr at client-go's verbosity 6, where it has a line for each request. Nothing else tells which Secrets the
 * templates have read with lookup, those of subcharts and of other namespaces too.
 */
record RequestLog(String stderr) {
    static final String FLAG = "--v=6";

    /** The header of klog's informational lines. */
    private static final Pattern LINE = Pattern.compile("(?m)^I\\d{4} [\\d:.]++ ++\\d++ \\S+:\\d++] .*+\\R?");

    /** Since client-go 0.33 the line is `verb="GET" url="…" status="200 OK"`, and before that `GET … 200 OK`. */
    private static final Pattern SECRET_READ = Pattern.compile(
            "GET(?: |\" url=\")\\S*?/api/v1/(?:namespaces/([\\w-]++)/)?secrets(?:/([\\w.-]++))?(?:\\?[^\\s\"]*+)?(?: |\" status=\")200 ");

    /** A list has no name, and one of all namespaces has no namespace either. */
    Set<ObjectId> secretsRead() {
        return LINE.matcher(stderr)
                .results()
                .flatMap(line -> SECRET_READ.matcher(line.group()).results())
                .map(read -> new ObjectId(
                        "", "Secret", Objects.toString(read.group(1), ""), Objects.toString(read.group(2), "")))
                .collect(Collectors.toSet());
    }

    /** What Helm would have printed without the flag. */
    String rest() {
        return LINE.matcher(stderr).replaceAll("");
    }
}
