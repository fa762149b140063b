package deploy.kube.config;

import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.List;

/** A certificate chain, leaf first, with the leaf's key. */
record ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
    static ClientCertificate of(Pem certificate, Pem key) {
        List<X509Certificate> chain = certificate.certificates();
        PublicKey publicKey = chain.get(0).getPublicKey();
        PrivateKey privateKey = key.privateKey(publicKey);
        // The server would answer a wrong key by hanging up, which looks like a passing network fault.
        if (!arePair(privateKey, publicKey)) {
            throw key.fault("the private key does not match the client certificate");
        }
        return new ClientCertificate(chain, privateKey);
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
