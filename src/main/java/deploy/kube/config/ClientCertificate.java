package deploy.kube.config;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.X509KeyManager;

/** A client certificate chain, leaf first, with the leaf's key. */
record ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
    static {
        // fabric8 passes each key through a key store of the default type. PKCS12's encryption would slow every start.
        Security.setProperty("keystore.type", "jks");
    }

    static ClientCertificate of(Pem certificate, Pem key) {
        List<X509Certificate> chain = certificate.parseCertificates();
        PublicKey publicKey = chain.get(0).getPublicKey();
        String algorithm = publicKey.getAlgorithm();
        try {
            PrivateKey privateKey = algorithm.startsWith("Ed")
                    ? ed25519Key(key.privateKey(), algorithm)
                    : rsaOrEcKey(certificate.certificates(), key.privateKey(), algorithm);
            // The server answers a wrong key by closing the connection, which looks like a network error.
            if (!arePair(privateKey, publicKey)) {
                throw key.error("the private key does not match the client certificate");
            }
            return new ClientCertificate(chain, privateKey);
        } catch (GeneralSecurityException | IllegalArgumentException | KubernetesClientException e) {
            throw key.error("expected the " + algorithm + " private key of the client certificate");
        }
    }

    private static PrivateKey rsaOrEcKey(Pem certificates, Pem key, String algorithm) {
        Config config = Config.empty();
        config.setClientCertData(certificates.base64());
        config.setClientKeyData(key.base64());
        config.setClientKeyAlgo(algorithm);
        // Only the key is taken from this Config, so fabric8 need not load the JVM's trust store.
        config.setTrustCerts(true);
        X509KeyManager manager =
                (X509KeyManager) HttpClients.tlsSettings(config).getKeyManagers()[0];
        return manager.getPrivateKey(manager.getClientAliases(algorithm, null)[0]);
    }

    /** fabric8 cannot read Ed25519 keys. They exist only as PKCS#8, which the JDK reads. */
    private static PrivateKey ed25519Key(Pem key, String algorithm) throws GeneralSecurityException {
        byte[] pkcs8 = Base64.getMimeDecoder().decode(key.text().replaceAll("-----[A-Z ]+-----", ""));
        return KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    }

    private static boolean arePair(PrivateKey privateKey, PublicKey publicKey) {
        try {
            Signature signature = Signature.getInstance(
                    switch (publicKey.getAlgorithm()) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> publicKey.getAlgorithm();
                    });
            signature.initSign(privateKey);
            signature.update(publicKey.getEncoded());
            byte[] signed = signature.sign();
            signature.initVerify(publicKey);
            signature.update(publicKey.getEncoded());
            return signature.verify(signed);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return chain.get(0).getSubjectX500Principal().getName();
    }
}
