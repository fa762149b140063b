package deploy.helm;

import deploy.report.Events;
import java.util.regex.Pattern;

/** Reads what Helm says on the side. */
final class HelmStderr {
    private static final Pattern ASKED_THE_CLUSTER =
            Pattern.compile("(?i)cluster unreachable|could not get (server version|apiVersions)|error calling lookup");
    private static final Pattern PASSING_FAULT = Pattern.compile(
            "(?i)connection (refused|reset|lost)|EOF|timeout|timed out|broken pipe|etcdserver|too many requests"
                    + "|unable to handle the request|an error on the server|internal error|GOAWAY");
    private static final Pattern PROGRESS = Pattern.compile("(Pulled|Digest): .*");

    /** True of a dry run, but we put crds/ in before the render that counts. */
    private static final String CRDS_ARE_MISSING = "subcharts contains CRDs";

    private HelmStderr() {}

    static boolean blamesAPassingOutage(String stderr) {
        return ASKED_THE_CLUSTER.matcher(stderr).find()
                && PASSING_FAULT.matcher(stderr).find();
    }

    /** Of a run that succeeded. */
    static void relay(String stderr, Events events) {
        for (String line : stderr.lines().toList()) {
            if (PROGRESS.matcher(line).matches()) {
                events.step(line);
            } else if (!line.isBlank() && !line.contains(CRDS_ARE_MISSING)) {
                events.warn("helm: " + withoutLevel(line));
            }
        }
    }

    /** Of a run that failed: the error alone, without the prefix that we add ourselves. */
    static String error(String stderr) {
        return stderr.replaceFirst("(?ms)\\A.*?^Error: (INSTALLATION FAILED: |UPGRADE FAILED: )?", "")
                .replace("Use --debug flag to render out invalid YAML", "")
                .strip();
    }

    private static String withoutLevel(String line) {
        return line.replaceFirst("^WARNING: ", "").replaceFirst("^level=\\w+ msg=\"((?:[^\"\\\\]|\\\\.)*+)\"", "$1");
    }
}
