package deploy.release;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Writes the commands that messages suggest, so that they work as printed.
 *
 * @param program how the user runs deploy
 * @param clusterFlags the flags by which this run chose its cluster and account, as pairs of deploy's flag and its value
 */
public record Commands(String program, ReleaseId release, List<Map.Entry<String, String>> clusterFlags) {
    private static final Map<String, String> IN_KUBECTL = Map.of(
            "--kube-context", "--context",
            "--kube-apiserver", "--server",
            "--kube-ca-file", "--certificate-authority",
            "--kube-as-user", "--as",
            "--kube-as-group", "--as-group");

    public String rollback(int revision) {
        return deploy("rollback " + release.name() + " " + revision);
    }

    public String uninstall() {
        return deploy("uninstall " + release.name());
    }

    public String kubectl(String words) {
        return "kubectl " + words + flags(flag -> IN_KUBECTL.getOrDefault(flag, flag));
    }

    private String deploy(String words) {
        return program + " " + words + " -n " + release.namespace() + flags(flag -> flag);
    }

    private String flags(UnaryOperator<String> spelling) {
        return clusterFlags.stream()
                .map(flag -> " " + spelling.apply(flag.getKey()) + " " + quoted(flag.getValue()))
                .collect(Collectors.joining());
    }

    private static String quoted(String value) {
        return value.matches("[\\w@%+=:,./-]+") ? value : "'" + value.replace("'", "'\\''") + "'";
    }
}
