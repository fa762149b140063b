package deploy.release;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Who made a revision, and in which CI job. It is kept in an annotation of the record; any part may be empty.
 *
 * @param id tells two runs apart
 */
public record RunInfo(String id, String user, String commit, String link, Optional<Instant> endedAt) {
    static final String ANNOTATION = "deploy/run";

    private static final int VERSION = 1;
    private static final int LONGEST = 300;

    /** A CI job's account says less than who started the job. */
    private static final List<String> USERS = List.of(
            "{GITHUB_TRIGGERING_ACTOR}",
            "{GITHUB_ACTOR}",
            "{GITLAB_USER_LOGIN}",
            "{BUILD_USER_ID}",
            "{CIRCLE_USERNAME}",
            "{BUILDKITE_BUILD_CREATOR}",
            "{BUILD_REQUESTEDFOR}",
            "{USER}");

    /** GitHub Actions, GitLab, Jenkins, CircleCI, Buildkite, Azure Pipelines and Bitbucket. */
    private static final List<String> COMMITS = List.of(
            "{GITHUB_SHA}",
            "{CI_COMMIT_SHA}",
            "{GIT_COMMIT}",
            "{CIRCLE_SHA1}",
            "{BUILDKITE_COMMIT}",
            "{BUILD_SOURCEVERSION}",
            "{BITBUCKET_COMMIT}");

    private static final List<String> JOB_LINKS = List.of(
            "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}",
            "{CI_JOB_URL}",
            "{BUILD_URL}",
            "{CIRCLE_BUILD_URL}",
            "{BUILDKITE_BUILD_URL}",
            "{SYSTEM_COLLECTIONURI}{SYSTEM_TEAMPROJECTID}/_build/results?buildId={BUILD_BUILDID}",
            "{BITBUCKET_GIT_HTTP_ORIGIN}/pipelines/results/{BITBUCKET_BUILD_NUMBER}");

    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    /** A new run in this environment. */
    public static RunInfo in(Map<String, String> environment) {
        String user = firstFilled(USERS, environment);
        return new RunInfo(
                Long.toHexString(ThreadLocalRandom.current().nextLong()),
                user.isEmpty() ? System.getProperty("user.name", "unknown") : user,
                firstFilled(COMMITS, environment),
                firstFilled(JOB_LINKS, environment),
                Optional.empty());
    }

    /** The first template whose variables are all set, without the credentials that a URL may have. */
    private static String firstFilled(List<String> templates, Map<String, String> environment) {
        Function<MatchResult, String> value = variable -> environment.getOrDefault(variable.group(1), "");
        return Lists.first(
                        templates,
                        template ->
                                VARIABLE.matcher(template).results().map(value).noneMatch(String::isBlank))
                .map(template -> VARIABLE.matcher(template).replaceAll(value.andThen(Matcher::quoteReplacement)))
                .map(text -> Words.clip(text.replaceFirst("://[^/]*@", "://"), LONGEST))
                .orElse("");
    }

    /** An empty commit leaves this run's own. */
    public RunInfo withCommit(String other) {
        return new RunInfo(id, user, other.isEmpty() ? commit : other, link, endedAt);
    }

    RunInfo ended(Instant now) {
        return new RunInfo(id, user, commit, link, Optional.of(now));
    }

    String encode() {
        ObjectNode json = Json.object()
                .put("version", VERSION)
                .put("id", id)
                .put("user", user)
                .put("commit", commit)
                .put("link", link);
        endedAt.ifPresent(time -> json.put("endedAt", time.toString()));
        return new String(Json.bytes(json), UTF_8);
    }

    /** A missing or damaged annotation gives empty parts. */
    static RunInfo decode(String encoded) {
        try {
            JsonNode json = Json.parse(encoded);
            return new RunInfo(
                    Json.text(json, "/id"),
                    Json.text(json, "/user"),
                    Json.text(json, "/commit"),
                    Json.text(json, "/link"),
                    Json.time(json, "/endedAt"));
        } catch (JacksonException damaged) {
            return decode("{}");
        }
    }
}
