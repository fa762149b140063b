package deploy.recovery;

import deploy.fake.FakeTunnel;
import deploy.kube.ApiResource;
import deploy.kube.KubeClient;
import deploy.kube.Transport;
import deploy.model.KubeObject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers port forwarding as {@link FakeTunnel.Server#BY_IMAGE} does, since a {@link StandInNode} runs no container. */
record StandInPorts(Transport server, KubeClient cluster) implements Transport {
    private static final Pattern FORWARD = Pattern.compile("/namespaces/(.+)/pods/(.+)/portforward\\?ports=(\\d+)");

    @Override
    public Response send(Request request) throws IOException {
        return server.send(request);
    }

    @Override
    public Response stream(Request request) throws IOException {
        Matcher forward = FORWARD.matcher(request.path());
        Optional<KubeObject> pod =
                forward.find() ? cluster.get(ApiResource.PODS, forward.group(1), forward.group(2)) : Optional.empty();
        if (pod.isEmpty()) {
            return server.stream(request);
        }
        return new Response(
                200,
                new FakeTunnel(pod.get(), forward.group(3), FakeTunnel.Server.BY_IMAGE),
                List.of(),
                Optional.empty());
    }

    @Override
    public void close() {}
}
