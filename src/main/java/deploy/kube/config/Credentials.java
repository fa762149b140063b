package deploy.kube.config;

import deploy.util.DeployException;
import java.util.Optional;

/** The credentials for one request: an Authorization header, a client certificate, both or neither. */
record Credentials(Optional<String> authorization, Optional<ClientCertificate> certificate) {
    static final Credentials NONE = new Credentials(Optional.empty(), Optional.empty());

    /** An empty token adds nothing. */
    Credentials withToken(String token, String source) {
        if (token.chars().anyMatch(c -> c < ' ' || c > '~')) {
            throw new DeployException(source + ": the token has a line break or another character unfit for a header");
        }
        return token.isEmpty() ? this : new Credentials(Optional.of("Bearer " + token.strip()), certificate);
    }

    @Override
    public String toString() {
        return "Credentials";
    }
}
