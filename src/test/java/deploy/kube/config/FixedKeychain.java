package deploy.kube.config;

import java.io.InputStream;
import java.io.OutputStream;
import java.security.Key;
import java.security.KeyStoreSpi;
import java.security.Provider;
import java.security.cert.Certificate;
import java.util.Collections;
import java.util.Date;
import java.util.Enumeration;
import java.util.List;

/** Provides a read-only KeychainStore with one trusted certificate, in place of the one that the JDK has on macOS. */
final class FixedKeychain extends Provider {
    private static final long serialVersionUID = 1;

    FixedKeychain(Certificate trusted) {
        super("FixedKeychain", "1", "");
        putService(new Service(this, "KeyStore", "KeychainStore", Store.class.getName(), null, null) {
            @Override
            public Object newInstance(Object parameter) {
                return new Store(trusted);
            }
        });
    }

    private static final class Store extends KeyStoreSpi {
        private final Certificate trusted;

        Store(Certificate trusted) {
            this.trusted = trusted;
        }

        @Override
        public void engineLoad(InputStream stream, char[] password) {}

        @Override
        public Enumeration<String> engineAliases() {
            return Collections.enumeration(List.of("company"));
        }

        @Override
        public Certificate engineGetCertificate(String alias) {
            return trusted;
        }

        @Override
        public boolean engineIsCertificateEntry(String alias) {
            return true;
        }

        @Override
        public boolean engineIsKeyEntry(String alias) {
            return false;
        }

        @Override
        public boolean engineContainsAlias(String alias) {
            return true;
        }

        @Override
        public int engineSize() {
            return 1;
        }

        @Override
        public Key engineGetKey(String alias, char[] password) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Certificate[] engineGetCertificateChain(String alias) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Date engineGetCreationDate(String alias) {
            throw new UnsupportedOperationException();
        }

        @Override
        public String engineGetCertificateAlias(Certificate certificate) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void engineSetKeyEntry(String alias, Key key, char[] password, Certificate[] chain) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void engineSetKeyEntry(String alias, byte[] key, Certificate[] chain) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void engineSetCertificateEntry(String alias, Certificate certificate) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void engineDeleteEntry(String alias) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void engineStore(OutputStream stream, char[] password) {
            throw new UnsupportedOperationException();
        }
    }
}
