package deploy.helm;

import deploy.report.Events;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Interprets Helm's stderr: its warnings, its error, and whether that error is a cluster outage. */
final class HelmStderr {
    /** Go quotes names, URLs and template arguments. They are the user's text, so they are removed before matching. */
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");

    /** The prefixes that Helm gives to the error of a failed API request. */
    private static final Pattern REQUEST_FAILED = Pattern.compile("(?i)(?:^kubernetes cluster unreachable"
            + "|^could not get (?:server version|apiVersions) from Kubernetes(?:: could not get apiVersions from Kubernetes)?"
            + "|>:\\s+error calling lookup(?:: unable to get apiresource from unstructured: [^:]*+)?): ");

    /** The starts of those errors from Go's HTTP client and client-go that a retry may cure. */
    private static final Pattern TRANSIENT_CAUSE = Pattern.compile("Get \"\": (?:(?:unexpected )?EOF|net/http: |http2: "
            + "|context deadline exceeded|(?:read|write) tcp |dial tcp (?:[\\d\\[]|.*: i/o timeout))"
            + "|(?:unexpected|stream) error when reading response body|etcdserver: |rpc error: "
            + "|the server is currently unable to handle the request|the server has received too many requests"
            + "|the server was unable to return a response in the time allotted|Too many requests|Timeout: "
            + "|an error on the server \\(\"\"\\) has prevented|Internal error occurred: (?:etcdserver|rpc error): ");

    private static final Pattern PROGRESS = Pattern.compile("(Pulled|Digest): .*");

    /** Helm 4 warns that a dry run installs no CRDs. We install crds/ before the final render. */
    private static final String CRDS_ARE_MISSING = "subcharts contains CRDs";

    private HelmStderr() {}

    static boolean isClusterOutage(String stderr) {
        // A plugin may have printed errors of its own before Helm's.
        String error = QUOTED.matcher(error(stderr.substring(Math.max(0, stderr.lastIndexOf("\nError: ")))))
                .replaceAll("\"\"");
        Matcher request = REQUEST_FAILED.matcher(error);
        // An "execution error" is the chart's own message, from `fail` or `required`.
        return !error.startsWith("execution error at ")
                && request.find()
                && TRANSIENT_CAUSE.matcher(error.substring(request.end())).lookingAt();
    }

    /** Reports the progress and warnings of a command that succeeded. */
    static void relay(String stderr, Events events) {
        for (String line : stderr.lines().toList()) {
            if (PROGRESS.matcher(line).matches()) {
                events.step(line);
            } else if (!line.isBlank() && !line.contains(CRDS_ARE_MISSING)) {
                events.warn("helm: " + withoutLevel(line));
            }
        }
    }

    /** The error of a command that failed, without earlier warnings and without the prefix that we add ourselves. */
    static String error(String stderr) {
        return stderr.replaceFirst("(?ms)\\A.*?^Error: (INSTALLATION FAILED: |UPGRADE FAILED: )?", "")
                .replace("Use --debug flag to render out invalid YAML", "")
                .strip();
    }

    private static String withoutLevel(String line) {
        return line.replaceFirst("^WARNING: ", "").replaceFirst("^level=\\w+ msg=\"((?:[^\"\\\\]|\\\\.)*+)\"", "$1");
    }
}
