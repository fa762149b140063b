package deploy.kube.config;

import java.util.List;

/** Helm's connection flags, with their HELM_* variables already folded in. An empty string is unset. */
public record KubeOptions(
        String kubeconfig,
        String context,
        String namespace,
        String apiServer,
        String token,
        String caFile,
        String asUser,
        List<String> asGroups,
        String tlsServerName,
        boolean insecure) {}
