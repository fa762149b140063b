package deploy.kube.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import deploy.util.DeployException;
import deploy.util.Lists;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** PEM text, and where it came from. One file may mix certificates, keys and notes, but fabric8 takes one type only. */
record Pem(String text, String source) {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----.*?-----END \\1-----", Pattern.DOTALL);

    Pem(byte[] bytes, String source) {
        this(new String(bytes, ISO_8859_1), source);
    }

    static Pem read(Path file, String purpose) {
        return new Pem(LocalFiles.read(file, purpose), purpose + " " + file);
    }

    Pem certificates() {
        List<String> blocks = blocks("CERTIFICATE");
        if (blocks.isEmpty()) {
            throw error("expected a PEM certificate");
        }
        return new Pem(String.join("\n", blocks), source);
    }

    List<X509Certificate> parseCertificates() {
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            InputStream in = new ByteArrayInputStream(certificates().bytes());
            return Lists.map(factory.generateCertificates(in), X509Certificate.class::cast);
        } catch (CertificateException e) {
            throw error("the certificate is malformed");
        }
    }

    Pem privateKey() {
        String block =
                blocks("PRIVATE KEY").stream().findFirst().orElseThrow(() -> error("expected a PEM private key"));
        if (block.contains("ENCRYPTED")) {
            throw error("the private key is encrypted; expected one without a passphrase");
        }
        return new Pem(block, source);
    }

    private byte[] bytes() {
        return text.getBytes(ISO_8859_1);
    }

    String base64() {
        return Base64.getEncoder().encodeToString(bytes());
    }

    DeployException error(String problem) {
        return new DeployException(source + ": " + problem);
    }

    List<String> blocks(String type) {
        List<MatchResult> blocks = BLOCK.matcher(text).results().toList();
        return Lists.map(Lists.filter(blocks, block -> block.group(1).endsWith(type)), MatchResult::group);
    }

    /** Leaves out the text, which may be a private key. */
    @Override
    public String toString() {
        return source;
    }
}
