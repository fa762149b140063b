package deploy.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import deploy.model.ObjectId;
import deploy.util.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ReleaseCodecTest {
    private static final String RECORD = """
            {"name":"r","version":1,"info":{"status":"deployed","new":1},"config":{"id":9007199254740993},"new":[]}""";

    @Test
    void fieldsThatWeDoNotKnowSurviveAnEdit() {
        Release edited = ReleaseCodec.decodeRelease(ReleaseCodec.encode(Json.parse(RECORD)))
                .with(ReleaseStatus.SUPERSEDED);

        assertThat(ReleaseCodec.decode(edited.encoded()).toString())
                .isEqualTo(RECORD.replace("deployed", "superseded"));
    }

    @Test
    void anEditLeavesTheOriginalAlone() {
        Release release = ReleaseCodec.decodeRelease(base64(RECORD));

        assertThat(release.asRevision(2, "", Instant.EPOCH).revision()).isEqualTo(2);
        assertThat(release.json().toString()).isEqualTo(RECORD);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            swordfish                                     | it is not JSON
            ["swordfish"]                                 | it is not a JSON object
            {"name":"r","version":0,"info":{}}            | it is not a Helm release
            {"name":"r","version":4294967297,"info":{}}   | it is not a Helm release
            {"name":"r","version":1,"info":{},"hooks":[1]} | it is not a Helm release
            """)
    void otherContentIsRefusedWithoutBeingQuoted(String content, String message) {
        assertThatThrownBy(() -> ReleaseCodec.decodeRelease(base64(content))).hasMessage(message);
    }

    @Test
    void aDamagedEncodingIsNamed() {
        assertThatThrownBy(() -> ReleaseCodec.decode("%%%")).hasMessage("it is not base64");
        assertThatThrownBy(() -> ReleaseCodec.decode("H4sIAAAA")).hasMessage("its gzip data is damaged");
    }

    /** Clusters hold such annotations: add a file for a new format, and never change this one. */
    @Test
    void notesOfTheFirstFormatAreStillRead() throws IOException {
        try (InputStream stored = getClass().getResourceAsStream("notes-v1.txt")) {
            RecoveryState notes = RecoveryState.decode(new String(stored.readAllBytes(), UTF_8));

            assertThat(notes.undoable()).isTrue();
            assertThat(notes.found()).containsExactly(new ObjectId("apps", "Deployment", "shop", "web"));
            assertThat(notes.leftovers().objects().get(0).id()).isEqualTo(new ObjectId("", "ConfigMap", "shop", "old"));
            assertThat(notes.policy()).contains(Json.parse("[{\"kind\":\"Job\",\"weight\":-1}]"));
            assertThat(notes.stage()).isEqualTo(RecoveryState.Stage.APPLIED);
            assertThat(RecoveryState.decode(notes.encode())).isEqualTo(notes);
        }
    }

    @Test
    void notesOfTheSecondFormatAreRead() throws IOException {
        try (InputStream stored = getClass().getResourceAsStream("notes-v2.txt")) {
            RecoveryState notes = RecoveryState.decode(new String(stored.readAllBytes(), UTF_8));

            assertThat(notes.stage()).isEqualTo(RecoveryState.Stage.UNINSTALLED);
            assertThat(notes.startedAt()).contains(Instant.parse("2026-12-31T10:00:00Z"));
            assertThat(notes.rollouts()).isEqualTo(Map.of(2, RecoveryState.RolloutState.ABORTED));
            assertThat(notes.leftovers().objects().get(0).at("/data").propertyNames())
                    .containsExactly("password");
            assertThat(notes.leftovers().passwords())
                    .containsExactly(new RetainedObjects.Password(
                            new ObjectId("", "PersistentVolumeClaim", "shop", "data"),
                            new ObjectId("", "Secret", "shop", "login"),
                            "password"));
            assertThat(RecoveryState.decode(notes.encode())).isEqualTo(notes);
        }
    }

    @Test
    void adoptionsOfTheFirstFormatAreRead() throws IOException {
        try (InputStream stored = getClass().getResourceAsStream("adopted-v1.txt")) {
            List<Adoption> adoptions = Adoption.decode(new String(stored.readAllBytes(), UTF_8));

            assertThat(adoptions)
                    .containsExactly(new Adoption(new ObjectId("", "ConfigMap", "shop", "old"), "u", (ObjectNode)
                            Json.parse("{\"data\":{\"a\":\"1\",\"b\":null}}")));
            assertThat(Adoption.decode(Adoption.encode(adoptions))).isEqualTo(adoptions);
        }
    }

    @Test
    void missingOrDamagedNotesPromiseNothing() {
        assertThat(RecoveryState.NONE.encode()).isEmpty();
        assertThat(RecoveryState.decode("")).isEqualTo(RecoveryState.NONE);
        assertThat(RecoveryState.decode("H4sIAAAA")).isEqualTo(RecoveryState.NONE);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
