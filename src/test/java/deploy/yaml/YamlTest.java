package deploy.yaml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.yaml.Yaml.Document;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class YamlTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            [y, Yes, ON, n, no, Off, yEs]     => [true, true, true, false, false, false, "yEs"]
            [~, null, NULL, nULL, '']         => [null, null, null, "nULL", ""]
            [0644, 0o644, 089, 0x1F, 0b101]   => [420, 420, 89, 31, 5]
            [1_000, +1, -0, 0x, _1]           => [1000, 1, 0, "0x", "_1"]
            [1e3, 1.0, 1.10, .5, -0.0, 1e400] => [1000, 1, 1.1, 0.5, 0, "1e400"]
            [12:30, 2024-01-02, =, 1.2.3, 1f] => ["12:30", "2024-01-02", "=", "1.2.3", "1f"]
            9007199254740993                  => 9007199254740993
            -9223372036854775808              => -9223372036854775808
            9223372036854775808               => 9.223372036854775808e18
            1234567890123456789.0             => 1234567890123456800
            [!!str 1, !!int "1", !!float 1]   => ["1", 1, 1]
            [!!binary aGk=, !local 1, ! 1]    => ["hi", "1", "1"]
            {80: a, on: b, 0x10: c, 1.50: d}  => {"80": "a", "true": "b", "16": "c", "1.5": "d"}
            {1e6: a, .inf: b, 0.123456789: c} => {"1e+06": "a", ".inf": "b", "0.12345679": "c"}
            {a: {b: 1}, a: {c: 2}}            => {"a": {"c": 2}}
            {a: 1, <<: {a: 2, b: 2}, b: 3}    => {"a": 2, "b": 3}
            {<<: [{a: 1}, {a: 2, b: 2}]}      => {"a": 1, "b": 2}
            {"<<": {a: 1}}                    => {"<<": {"a": 1}}
            [&a 1, *a, &a [&a 2], *a]         => [1, 1, [2], 2]
            """)
    void valuesMeanWhatTheyMeanToHelm(String yaml, String json) {
        assertThat(only("v: " + yaml).get("v")).isEqualTo(Json.parse(json));
    }

    static Stream<Arguments> acceptsWhatGoYamlAccepts() {
        return Stream.of(
                arguments("a:\tb\tc", "\"b\\tc\""),
                arguments("a: 'b'\t# note", "\"b\""),
                arguments("a: !!str\t1", "\"1\""),
                arguments("a: [\n\t b,\t c]", "[\"b\", \"c\"]"),
                arguments("a: b\n \tc\n \t\n", "\"b c\""),
                arguments("a: |\t\n  all:\n  \tmake", "\"all:\\n\\tmake\\n\""),
                arguments("a: |-# note\n  b", "\"b\""),
                arguments("a: \"it\\'s\\\t\"", "\"it's\\t\""),
                arguments("a: [arn:aws:s3:::, b:]", "[\"arn:aws:s3:::\", \"b:\"]"),
                arguments("a: {\"b\":[1]}", "{\"b\": [1]}"),
                arguments("  a: 1\nignored: 2", "1"),
                arguments("a: 1\n...\nignored: 2", "1"));
    }

    @ParameterizedTest
    @MethodSource
    void acceptsWhatGoYamlAccepts(String yaml, String json) {
        assertThat(only(yaml)).isEqualTo(Json.object().set("a", Json.parse(json)));
    }

    static Stream<Arguments> refusalsNameThePlaceButNotTheText() {
        return Stream.of(
                arguments("b: hunter2: x", "unexpected ':'"),
                arguments("b: \"hunter2\nc: d", "a quote is never closed"),
                arguments("b: \"\\Uhunter2x\"", "an unknown escape"),
                arguments("b: \"hunter2\\/\"", "an unknown escape"),
                arguments("b: \"hunter2\\UFFFFFFFF\"", "not valid YAML"),
                arguments("b: @hunter2", "a value starts with a reserved character"),
                arguments("b: *hunter2", "an alias with no anchor"),
                arguments("b: &hunter2 [*hunter2]", "an alias inside"),
                arguments("b: !hunter2!x y", "not valid YAML"),
                arguments("b: !!int hunter2", "the value does not fit its tag !!int"),
                arguments("b: !!binary hunter2", "the value does not fit its tag !!binary"),
                arguments("b: hunter2\001", "a control character"),
                arguments("b: [hunter2}", "expected ',' or ']'"),
                arguments("b: .inf", "JSON has no infinity"),
                arguments("b: .nan", "JSON has no infinity"),
                arguments("~: hunter2", "expected a string"),
                arguments("[hunter2]: b", "expected a string"),
                arguments("<<: hunter2", "expected a map"),
                arguments("hunter2\n\nc: d", "expected a key"),
                arguments("k".repeat(1025) + ": hunter2", "expected a key of at most 1024"),
                arguments("\tb: hunter2", "a tab in the indentation"),
                arguments("b: |\n\thunter2", "a tab in the indentation"),
                arguments("--- hunter2", "expected nothing but a comment"));
    }

    @ParameterizedTest
    @MethodSource
    void refusalsNameThePlaceButNotTheText(String secondLine, String problem) {
        assertThatThrownBy(() -> Yaml.documents("x: y\n---\n# Source: c/secret.yaml\na: {}\n" + secondLine))
                .isInstanceOf(DeployException.class)
                .hasMessageStartingWith("c/secret.yaml, line 2: " + problem)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void documentsTakeTheSourceThatOpensThemOrAnEarlierOne() {
        String manifest = """
                a: 1
                ---
                # Source: c/one.yaml
                # only a comment
                --- # a note
                a: 2
                # Source: not/this.yaml
                ---
                ---
                null
                ---
                # Source: c/two.yaml
                a: |
                  ---
                """;

        assertThat(Yaml.documents(manifest))
                .extracting(Document::source, document -> Json.text(document.content(), "/a"))
                .containsExactly(tuple("", "1"), tuple("c/one.yaml", "2"), tuple("c/two.yaml", "---\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "---", "# note", "---\r\n# Source: a\r\n\r\n---\r\n"})
    void aManifestMayHoldNothing(String manifest) {
        assertThat(Yaml.documents(manifest)).isEmpty();
    }

    @Test
    void anchorsDoNotCrossDocuments() {
        assertThatThrownBy(() -> Yaml.documents("a: &x 1\n---\nb: *x"))
                .hasMessageStartingWith("manifest, line 3: an alias with no anchor");
    }

    @Test
    void anAliasIsACopy() {
        JsonNode tree = only("a: &x {m: {k: 1}}\nb: *x\nc: {<<: *x}");

        ((ObjectNode) tree.at("/a/m")).removeAll();

        assertThat(tree).isEqualTo(only("{a: {m: {}}, b: {m: {k: 1}}, c: {m: {k: 1}}}"));
    }

    @Test
    void aTrimmedHookGetsItsFinalLineBreakBack() {
        assertThat(Json.text(only("script: |\n  run"), "/script")).isEqualTo("run\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "---\n# Source: c/crds/all.json\n"})
    void aJsonFileIsReadAsJson(String header) {
        String key = "k".repeat(2000);

        assertThat(Yaml.documents(header + "\t{\"a\": \"\\/\\ud83d\\ude00\"}\n{\"" + key + "\": 1.0}"))
                .extracting(Document::content)
                .containsExactly(Json.object().put("a", "/😀"), Json.object().put(key, 1));
    }

    @Test
    void aStreamOfJsonMustStayJson() {
        assertThatThrownBy(() -> Yaml.documents("{}\n{}\n{hunter2}")).hasMessage("manifest, line 3: not valid JSON");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileSavedOnWindows(String encoding) {
        byte[] file = "\uFEFFa: é😀\r\nb: |\r\n  c\r\n".getBytes(Charset.forName(encoding));

        assertThat(Yaml.read(file, "f")).isEqualTo(Json.object().put("a", "é😀").put("b", "c\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF", "# note", "---\n"})
    void anEmptyFileIsNull(String file) {
        assertThat(Yaml.read(file.getBytes(UTF_8), "f").isNull()).isTrue();
    }

    @Test
    void aFileMayHaveMarkersAroundItsDocument() {
        assertThat(Yaml.read("%YAML 1.1\n---\na: 1\n---\n".getBytes(UTF_8), "f"))
                .isEqualTo(only("a: 1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a: 1\n---\nb: 2", " a: 1\nb: 2"})
    void noPartOfAFileIsIgnored(String file) {
        assertThatThrownBy(() -> Yaml.read(file.getBytes(UTF_8), "policy.yaml"))
                .hasMessageStartingWith("policy.yaml, line 2: text after the end of the document");
    }

    @Test
    void aFileInAnotherEncodingIsRefused() {
        assertThatThrownBy(() -> Yaml.read("a: café\n".getBytes(ISO_8859_1), "policy.yaml"))
                .hasMessageStartingWith("policy.yaml: expected text in UTF-8");
    }

    @Test
    void writesBlocksWithSortedKeysAndFewQuotes() {
        assertThat(Yaml.write(only("{b: [1, {k: null}], a: {'on': '12:30', script: \"one\\ntwo\\n\", text: x y}}")))
                .isEqualTo("""
                        a:
                          "on": "12:30"
                          script: |
                            one
                            two
                          text: x y
                        b:
                        - 1
                        - k: null
                        """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "on", "y", "~", "0644", "0o7", "1_000", "1e3", "12:30", "2024-01-02", "<<", ""})
    void aStringThatLooksLikeAnotherTypeReadsBackAsAString(String text) {
        assertReadsBack(text);
    }

    @Test
    void breaksBlanksAndControlCharactersReadBackInAnyOrder() {
        List<String> pieces = List.of(
                "", "a", " ", "\n", "\r", "\t", "\0", "\033", "\177", "\205", "\240", "\u2028", "\uFEFF", "😀", "#",
                ":", "\\", "---");
        pieces.forEach(a -> pieces.forEach(b -> pieces.forEach(c -> assertReadsBack(a + b + c))));
    }

    private static void assertReadsBack(String text) {
        JsonNode tree = Json.object().put(text, text);
        assertThat(only(Yaml.write(tree))).isEqualTo(tree);
    }

    private static JsonNode only(String yaml) {
        assertThat(Yaml.documents(yaml)).hasSize(1);
        return Yaml.documents(yaml).get(0).content();
    }
}
