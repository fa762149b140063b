package deploy.release.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names a run in the record that it holds, so that whoever waits for it knows whom to ask. */
public final class Holder {
    /** A CI job's account says less than who started the job. */
    private static final List<String> USERS =
            List.of("{GITHUB_ACTOR}", "{GITLAB_USER_LOGIN}", "{BUILD_USER_ID}", "{CIRCLE_USERNAME}", "{USER}");

    /** GitHub Actions, GitLab, Jenkins, CircleCI, Buildkite and Azure Pipelines. */
    private static final List<String> JOB_LINKS = List.of(
            "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}",
            "{CI_JOB_URL}",
            "{BUILD_URL}",
            "{CIRCLE_BUILD_URL}",
            "{BUILDKITE_BUILD_URL}",
            "{SYSTEM_COLLECTIONURI}{SYSTEM_TEAMPROJECTID}/_build/results?buildId={BUILD_BUILDID}");

    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    private Holder() {}

    /** No two calls give the same name. */
    public static String name(Map<String, String> environment) {
        String user = firstFilled(USERS, environment).orElseGet(() -> System.getProperty("user.name", "unknown"));
        String host = firstFilled(List.of("{HOSTNAME}"), environment).orElseGet(Holder::kernelHostName);
        String link = firstFilled(JOB_LINKS, environment)
                .map(url -> ", job " + url.replaceFirst("://[^/]*@", "://"))
                .orElse("");
        return Words.clip(user + " on " + host + link, 400)
                + " [pid " + ProcessHandle.current().pid() + ", run "
                + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "]";
    }

    /** The first template whose variables are all set. */
    private static Optional<String> firstFilled(List<String> templates, Map<String, String> environment) {
        return templates.stream()
                .filter(template -> variables(template)
                        .noneMatch(name -> environment.getOrDefault(name, "").isBlank()))
                .findFirst()
                .map(template -> VARIABLE.matcher(template)
                        .replaceAll(name -> Matcher.quoteReplacement(environment.getOrDefault(name.group(1), ""))));
    }

    private static Stream<String> variables(String template) {
        return VARIABLE.matcher(template).results().map(match -> match.group(1));
    }

    /** InetAddress would ask DNS, which can take seconds. */
    private static String kernelHostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname"), UTF_8).strip();
        } catch (IOException notLinux) {
            return "an unknown host";
        }
    }
}
