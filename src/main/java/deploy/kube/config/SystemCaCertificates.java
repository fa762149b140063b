package deploy.kube.config;

import deploy.util.DeployException;
import java.io.File;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The system's CA certificates, found as Go finds them, so that deploy trusts what Helm trusts.
 * https://github.com/golang/go/blob/a6ea8606f434/src/crypto/x509/root_linux.go
 */
final class SystemCaCertificates {
    /** The CA bundles of Debian, Fedora, openSUSE, OpenELEC, RHEL, and Alpine or macOS. Only the first is read. */
    private static final List<String> BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/pki/tls/cacert.pem",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final String FOLDERS = "/etc/ssl/certs:/etc/pki/tls/certs";

    private SystemCaCertificates() {}

    static List<X509Certificate> find(Map<String, String> environment) {
        Stream<File> bundle = variable(environment, "SSL_CERT_FILE").map(List::of).orElse(BUNDLES).stream()
                .map(File::new)
                .filter(File::isFile)
                .limit(1);
        Stream<File> inFolders = Stream.of(
                        variable(environment, "SSL_CERT_DIR").orElse(FOLDERS).split(":"))
                .flatMap(folder -> Stream.ofNullable(new File(folder).listFiles(File::isFile)))
                .flatMap(Stream::of);
        return Stream.concat(bundle, inFolders)
                .flatMap(file -> unlessUnreadable(() -> certificatesIn(file.toPath())))
                .distinct()
                .flatMap(pem -> unlessUnreadable(() -> new Pem(pem, "").parseCertificates()))
                .toList();
    }

    private static List<String> certificatesIn(Path file) {
        return Pem.read(file, "the system's authorities").blocks("CERTIFICATE");
    }

    /** As in Go, a bad file or certificate does not spoil the others. */
    private static <T> Stream<T> unlessUnreadable(Supplier<List<T>> read) {
        try {
            return read.get().stream();
        } catch (DeployException e) {
            return Stream.empty();
        }
    }

    private static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }
}
