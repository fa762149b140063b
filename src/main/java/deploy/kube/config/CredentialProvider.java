package deploy.kube.config;

import java.io.IOException;

/** A source of credentials, which may change over a long run. */
interface CredentialProvider {
    Credentials current() throws IOException;

    /** Renews the credentials after a 401. Returns equal credentials if there are no newer ones. */
    default Credentials renew(Credentials refused) throws IOException {
        return current();
    }
}
