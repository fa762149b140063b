package deploy.kube.config;

import java.io.IOException;

/** A source of credentials, which may change over a long run. */
interface CredentialProvider {
    Credentials current() throws IOException;

    /** Called after a 401. Returns equal credentials when there are no better ones. */
    default Credentials renew(Credentials refused) throws IOException {
        return current();
    }
}
