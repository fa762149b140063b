package deploy.cli;

import deploy.helm.HelmArgument.Use;
import deploy.kube.config.KubeOptions;
import java.util.List;
import picocli.CommandLine.Option;

final class ConnectionFlags {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The release's namespace")
    @Variable("HELM_NAMESPACE")
    String namespace = "";

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The kubeconfig, instead of those in KUBECONFIG")
    @PassedToHelm(Use.SOURCE)
    String kubeconfig = "";

    @Option(names = "--kube-context", paramLabel = "NAME", description = "The kubeconfig's context")
    @Variable("HELM_KUBECONTEXT")
    @PassedToHelm(Use.SOURCE)
    String kubeContext = "";

    @Option(names = "--kube-apiserver", paramLabel = "URL", description = "The API server")
    @Variable("HELM_KUBEAPISERVER")
    @PassedToHelm(Use.SOURCE)
    String kubeApiserver = "";

    @Option(names = "--kube-token", paramLabel = "TOKEN", description = "A bearer token")
    @Variable("HELM_KUBETOKEN")
    @PassedToHelm(Use.SOURCE)
    String kubeToken = "";

    @Option(names = "--kube-ca-file", paramLabel = "FILE", description = "The server's certificate authority")
    @Variable("HELM_KUBECAFILE")
    @PassedToHelm(Use.SOURCE)
    String kubeCaFile = "";

    @Option(names = "--kube-as-user", paramLabel = "NAME", description = "A user to impersonate")
    @Variable("HELM_KUBEASUSER")
    @PassedToHelm(Use.SOURCE)
    String kubeAsUser = "";

    @Option(names = "--kube-as-group", paramLabel = "NAME", description = "A group to impersonate; repeatable")
    @Variable("HELM_KUBEASGROUPS")
    @PassedToHelm(Use.SOURCE)
    List<String> kubeAsGroup = List.of();

    @Option(names = "--kube-tls-server-name", paramLabel = "NAME", description = "The name in the server's certificate")
    @Variable("HELM_KUBETLS_SERVER_NAME")
    @PassedToHelm(Use.SOURCE)
    String kubeTlsServerName = "";

    @Option(names = "--kube-insecure-skip-tls-verify", description = "Do not check the server's certificate")
    @Variable("HELM_KUBEINSECURE_SKIP_TLS_VERIFY")
    @PassedToHelm(Use.SOURCE)
    boolean kubeInsecureSkipTlsVerify;

    @Option(names = "--qps", paramLabel = "RATE", description = "The most requests a second; no limit by default")
    @Variable("HELM_QPS")
    @PassedToHelm(Use.SOURCE)
    double qps;

    @Option(names = "--burst-limit", paramLabel = "N", description = "The requests that may exceed --qps (default 100)")
    @Variable("HELM_BURST_LIMIT")
    @PassedToHelm(Use.SOURCE)
    int burstLimit = 100;

    KubeOptions kubeOptions() {
        return new KubeOptions(
                kubeconfig,
                kubeContext,
                namespace,
                kubeApiserver,
                kubeToken,
                kubeCaFile,
                kubeAsUser,
                kubeAsGroup,
                kubeTlsServerName,
                kubeInsecureSkipTlsVerify);
    }
}
