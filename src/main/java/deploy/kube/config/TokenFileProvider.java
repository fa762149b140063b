package deploy.kube.config;

import deploy.util.DeployException;
import java.nio.file.Path;

/** A token file, which is read for each request because the kubelet or another program may rotate it. */
final class TokenFileProvider implements CredentialProvider {
    private final Path file;
    private Credentials latest;

    TokenFileProvider(Path file, Credentials base) {
        this.file = file;
        this.latest = read(file, base);
    }

    @Override
    public synchronized Credentials current() {
        try {
            latest = read(file, latest);
        } catch (DeployException e) {
            // The file may be absent or empty for a moment while it is replaced; the last token still holds.
        }
        return latest;
    }

    private static Credentials read(Path file, Credentials base) {
        String token = LocalFiles.readTrimmed(file, "token file");
        if (token.isEmpty()) {
            throw new DeployException("token file " + file + " is empty");
        }
        return base.withToken(token, "token file " + file);
    }
}
