package deploy.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import deploy.policy.PolicyFile;
import deploy.util.Lists;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Holds the manual against the code. TutorialIT runs the tutorial, and HelpTest checks the page of flags. */
class ManualTest {
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```(\\w*)\\n(.*?)^```");

    static Stream<Path> pages() throws IOException {
        return Stream.concat(Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")), files("docs", ".md").stream());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        for (MatchResult link : found("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)", prose(page))) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as("%s in %s", link.group(), page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyExampleOfAPolicyFileIsAccepted(Path page) throws IOException {
        for (MatchResult block :
                CODE_BLOCK.matcher(Files.readString(page)).results().toList()) {
            if (block.group(1).equals("yaml") && block.group(2).matches("(?s)(resources|checks):.*")) {
                JsonNode policy = Yaml.read(block.group(2).getBytes(StandardCharsets.UTF_8), page.toString());
                assertThatCode(() -> PolicyFile.parse(policy, page.toString())).doesNotThrowAnyException();
            }
        }
    }

    @Test
    void everyPageThatTheSourceNamesExists() throws IOException {
        assertThat(found("docs/[\\w/-]+\\.md", source()))
                .isNotEmpty()
                .allSatisfy(page -> assertThat(Path.of(page.group())).exists());
    }

    /** A heading has … for what the code fills in, and one text of the code must hold its other parts in order. */
    @Test
    void everyErrorInTheTroubleshootingGuideIsOneThatTheCodePrints() throws IOException {
        List<String> statements =
                List.of(source().replaceAll("\"\\s+\\+ \"", "").split(";\\n"));
        List<MatchResult> headings = found("(?m)^### (.*)", prose(Path.of("docs/troubleshooting.md")));

        assertThat(headings).isNotEmpty().allSatisfy(heading -> {
            assertThat(heading.group(1)).matches("`[^`]+`");
            Pattern parts = Pattern.compile(
                    Stream.of(heading.group(1).replace("`", "").split("…"))
                            .map(part -> Pattern.quote(part.strip()))
                            .collect(Collectors.joining(".*", "\".*", "")),
                    Pattern.DOTALL);
            assertThat(statements.stream().anyMatch(code -> parts.matcher(code).find()))
                    .as("the code prints %s", heading.group(1))
                    .isTrue();
        });
    }

    @Test
    void thePluginTheChangelogAndTheGuidesHaveTheVersionOfTheBuild() throws IOException {
        String version = found("<version>(.+)</version>", Files.readString(Path.of("pom.xml")))
                .get(0)
                .group(1);

        assertThat(Path.of("plugin.yaml")).content().contains("\nversion: " + version + "\n");
        assertThat(Path.of("CHANGELOG.md")).content().contains("\n## " + version + "\n");
        for (Path page : pages().toList()) {
            assertThat(found("(?:deploy-|setup@v|IMAGE:)(\\d+\\.\\d+\\.\\d+)", Files.readString(page)))
                    .allSatisfy(
                            named -> assertThat(named.group(1)).as("%s", page).isEqualTo(version));
        }
    }

    /** The anchors that GitHub gives a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return Lists.map(
                found("(?m)^#+ (.*)", prose(page)),
                heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'));
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static String source() throws IOException {
        StringBuilder source = new StringBuilder();
        for (Path file : files("src/main/java", ".java")) {
            source.append(Files.readString(file));
        }
        return source.toString();
    }

    private static List<Path> files(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    private static List<MatchResult> found(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().toList();
    }
}
