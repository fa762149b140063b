package deploy.kube.config;

import deploy.util.DeployException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Certificates and keys in PEM form. Text around the blocks, and blocks of other types, are skipped. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END ", Pattern.DOTALL);
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 0x01, 0x00};

    private final String text;
    private final String source;

    Pem(byte[] bytes, String source) {
        this.text = new String(bytes, StandardCharsets.ISO_8859_1);
        this.source = source;
    }

    static Pem read(Path file, String purpose) {
        return new Pem(LocalFiles.read(file, purpose), purpose + " " + file);
    }

    String base64() {
        return Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    List<X509Certificate> certificates() {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (MatchResult block : blocks("CERTIFICATE")) {
                certificates.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der(block))));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw fault("the certificate is malformed");
        }
        if (certificates.isEmpty()) {
            throw fault("expected a PEM certificate");
        }
        return certificates;
    }

    /** Reads PKCS#8, PKCS#1 or SEC1. The public half tells the algorithm and the curve. */
    PrivateKey privateKey(PublicKey publicHalf) {
        MatchResult block =
                blocks("PRIVATE KEY").stream().findFirst().orElseThrow(() -> fault("expected a PEM private key"));
        if (block.group().contains("ENCRYPTED")) {
            throw fault("the private key is encrypted; expected one without a passphrase");
        }
        try {
            byte[] pkcs8 = block.group(1).equals("PRIVATE KEY") ? der(block) : pkcs8(der(block), publicHalf);
            return KeyFactory.getInstance(publicHalf.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw fault("expected the " + publicHalf.getAlgorithm() + " private key of the client certificate");
        }
    }

    DeployException fault(String problem) {
        return new DeployException(source + ": " + problem);
    }

    private List<MatchResult> blocks(String type) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).endsWith(type))
                .toList();
    }

    private static byte[] der(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    /** The JDK reads only PKCS#8, which is the older forms behind the identifier that starts a public key. */
    private static byte[] pkcs8(byte[] bareKey, PublicKey publicHalf) {
        byte[] info = publicHalf.getEncoded();
        int start = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        return element(SEQUENCE, VERSION_ZERO, algorithm, element(OCTET_STRING, bareKey));
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
