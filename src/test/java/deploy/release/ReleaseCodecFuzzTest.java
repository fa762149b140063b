package deploy.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.util.DeployException;
import deploy.util.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs longer with -Dfuzz.seconds=N, and over other input with -Dfuzz.seed=N. */
class ReleaseCodecFuzzTest {
    private static final int QUICK_INPUTS = 3000;

    /** A record and its notes in one, so that each input tries both readers. */
    private static final String SOUND = """
            {"name":"r","namespace":"shop","version":3,"config":{"password":"swordfish"},
             "info":{"status":"deployed","deleted":"","last_deployed":"2026-01-02T03:04:05.678Z"},
             "chart":{"files":[{"name":"a","data":"YQ=="}]},"manifest":"---\\nkind: Secret\\n",
             "hooks":[{"name":"h","kind":"Job","weight":-1,"events":["pre-install"],"last_run":{"phase":"Failed"},
                       "delete_policies":["hook-failed"],"manifest":"{apiVersion: v1, kind: Pod, metadata: {name: h}}"}],
             "undoable":true,"found":[["","Pod","shop","p"]],"leftovers":[{"kind":"Pod","metadata":{"name":"p"}}]}""";

    private static final JsonNode ODD = Json.parse("""
            [null, true, 0, -1, 1.5, 1e400, 99999999999999999999, "", "7", "\\ud800", "a: [", [], [null], [[]], {}, {"a":{}}]""");

    private final Random random = new Random(Long.getLong("fuzz.seed", 1));

    @Test
    void aDamagedRecordIsUsableOrRefusedWithoutItsSecrets() {
        long budget = Duration.ofSeconds(Long.getLong("fuzz.seconds", 0)).toNanos();
        long start = System.nanoTime();
        int inputs = 0;
        int accepted = 0;
        for (; inputs < QUICK_INPUTS || System.nanoTime() - start < budget; inputs++) {
            String encoded = damaged();
            try {
                RecoveryState.decode(encoded).encode();
                use(ReleaseCodec.decodeRelease(encoded));
                accepted++;
            } catch (DeployException e) {
                assertThat(e.getMessage()).as(encoded).doesNotContain("swordfish");
            } catch (RuntimeException | StackOverflowError e) {
                throw new AssertionError("Escaped for " + encoded, e);
            }
        }
        assertThat(accepted).isBetween(inputs / 10, inputs * 9 / 10);
        if (budget > 0) {
            System.out.println("Fuzzed " + inputs + " inputs, of which " + accepted + " were accepted");
        }
    }

    /** As a rollback would. */
    private static void use(Release release) {
        Release next = release.asRevision(4, release.info("first_deployed"), Instant.EPOCH);
        for (Hook hook : next.hooks()) {
            hook.objects();
            String phase = hook.weight() + " " + hook.runsOn("pre-install") + hook.isDeleted("hook-failed");
            next = next.withHookRun(hook, phase, Instant.EPOCH, Instant.EPOCH);
        }
        Release stored = ReleaseCodec.decodeRelease(SizeLimit.checked(next.with(ReleaseStatus.FAILED, "why")));
        assertThat(stored.status()).isEqualTo(ReleaseStatus.FAILED);
    }

    /** In one of its layers: the tree, the JSON text, the gzip data or the base64. */
    private String damaged() {
        JsonNode tree = Json.parse(SOUND);
        Base64.Encoder base64 = Base64.getEncoder();
        return switch (random.nextInt(6)) {
            case 0 -> base64.encodeToString(scramble(SOUND.getBytes(UTF_8)));
            case 1 -> base64.encodeToString(scramble(Base64.getDecoder().decode(ReleaseCodec.encode(tree))));
            case 2 -> new String(scramble(ReleaseCodec.encode(tree).getBytes(UTF_8)), UTF_8);
            default -> {
                random.ints(1 + random.nextInt(3)).forEach(any -> replaceAPart(tree));
                yield ReleaseCodec.encode(tree);
            }
        };
    }

    private byte[] scramble(byte[] bytes) {
        random.ints(1 + random.nextInt(3), 0, bytes.length).forEach(at -> bytes[at] = (byte) random.nextInt(256));
        return random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }

    private void replaceAPart(JsonNode parent) {
        int at = random.nextInt(parent.size());
        JsonNode child = List.copyOf(parent.values()).get(at);
        JsonNode odd = ODD.get(random.nextInt(ODD.size())).deepCopy();
        if (!child.isEmpty() && random.nextInt(4) > 0) {
            replaceAPart(child);
        } else if (parent instanceof ObjectNode object) {
            object.set(List.copyOf(object.propertyNames()).get(at), odd);
        } else {
            ((ArrayNode) parent).set(at, odd);
        }
    }
}
