package deploy.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One user's oidc tokens in a kubeconfig. Saving changes nothing else, and replaces the file in one step or not at all. */
final class OidcTokenStore {
    private static final Logger LOG = LoggerFactory.getLogger(OidcTokenStore.class);

    record Tokens(String id, String refresh) {
        static Tokens of(JsonNode config) {
            return new Tokens(Json.text(config, "/id-token"), Json.text(config, "/refresh-token"));
        }

        @Override
        public String toString() {
            return "Tokens";
        }
    }

    private final Path file;
    private final String user;
    private Tokens stored;

    OidcTokenStore(Path file, String user, Tokens stored) {
        this.file = file;
        this.user = user;
        this.stored = stored;
    }

    /** The file's tokens, if another program has replaced them. A kubeconfig that is a pipe cannot be read twice. */
    Optional<Tokens> changedTokens() {
        try {
            Optional<ObjectNode> config = Files.isRegularFile(file) ? providerConfig(parse(read())) : Optional.empty();
            Optional<Tokens> changed = config.map(Tokens::of).filter(tokens -> !tokens.equals(stored));
            stored = changed.orElse(stored);
            return changed;
        } catch (DeployException beingRewritten) {
            return Optional.empty();
        }
    }

    /** The run goes on with the tokens in memory if the file is read-only, or kubectl holds its lock file. */
    void save(Tokens tokens) {
        if (!Files.isRegularFile(file) || !Files.isWritable(file)) {
            return;
        }
        try {
            Path lock = Files.createFile(Path.of(file + ".lock"));
            try {
                Optional<String> updated = withTokens(read(), tokens);
                if (updated.isPresent()) {
                    replaceFile(updated.get());
                    stored = tokens;
                }
            } finally {
                Files.delete(lock);
            }
        } catch (IOException | DeployException e) {
            String why = e.getClass().getSimpleName();
            LOG.warn("cannot save the refreshed oidc tokens in {}: {}", file, why);
        }
    }

    /** Replaces the tokens as text, which keeps comments and layout. If that goes wrong, the YAML is generated anew. */
    private Optional<String> withTokens(String text, Tokens tokens) {
        JsonNode wanted = parse(text);
        return providerConfig(wanted)
                .map(config -> {
                    Tokens old = Tokens.of(config);
                    config.put("id-token", tokens.id()).put("refresh-token", tokens.refresh());
                    boolean replaceable = !old.id().isEmpty() && !old.refresh().isEmpty();
                    String edited = replaceable
                            ? text.replace(old.id(), tokens.id()).replace(old.refresh(), tokens.refresh())
                            : text;
                    return parsesTo(edited, wanted) ? edited : Yaml.write(wanted);
                })
                .filter(result -> parsesTo(result, wanted));
    }

    private boolean parsesTo(String text, JsonNode content) {
        try {
            return parse(text).equals(content);
        } catch (DeployException notYaml) {
            return false;
        }
    }

    /** The copy carries the file's mode and owner over, and a symbolic link to the file stays one. */
    private void replaceFile(String text) throws IOException {
        Path target = file.toRealPath();
        Path temporary = Files.createTempFile(target.getParent(), ".kubeconfig", ".tmp");
        try {
            Files.copy(target, temporary, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
            Files.writeString(temporary, text, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
            Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    private Optional<ObjectNode> providerConfig(JsonNode kubeconfig) {
        return Json.items(kubeconfig, "/users").stream()
                .filter(entry -> Json.text(entry, "/name").equals(user))
                .map(entry -> entry.at("/user/auth-provider/config"))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .findFirst();
    }

    private String read() {
        return new String(LocalFiles.read(file, "kubeconfig"), UTF_8);
    }

    private JsonNode parse(String text) {
        return Yaml.read(text.getBytes(UTF_8), "kubeconfig " + file);
    }
}
