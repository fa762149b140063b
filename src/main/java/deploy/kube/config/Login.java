package deploy.kube.config;

import java.io.InterruptedIOException;

/** A source of credentials, which may change over a long run. */
interface Login {
    Credentials current() throws InterruptedIOException;

    /** Called after a 401. Returns equal credentials when there are no better ones. */
    default Credentials renew(Credentials refused) throws InterruptedIOException {
        return current();
    }
}
