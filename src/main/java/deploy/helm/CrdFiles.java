package deploy.helm;

import deploy.helm.HelmArgument.Use;
import deploy.kube.Discovery;
import deploy.model.KubeObject;
import deploy.util.Json;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gets the crds/ of the chart and of its enabled subcharts, which a release's record leaves out. */
record CrdFiles(Helm helm, ChartCommandRunner commands, Discovery discovery, ChartRequest request) {
    private static final Set<Use> USES = Set.of(Use.SOURCE, Use.VALUES, Use.TEMPLATES);

    List<KubeObject> objects(RenderInput input) {
        return isLocalChartWithoutCrds() ? List.of() : CrdOutputParser.inTemplateOutput(template(input), this::showAll);
    }

    private boolean isLocalChartWithoutCrds() {
        File folder = new File(request.chart());
        return folder.isDirectory()
                && !request.has("--repo")
                && Stream.of("crds", "charts")
                        .map(name -> new File(folder, name).list())
                        .allMatch(names -> names == null || names.length == 0);
    }

    /** Only `helm template` knows which subcharts are enabled, and it always renders the templates too. */
    private String template(RenderInput input) {
        try {
            return template(
                    input, helm.major() == 3 ? List.of("--dry-run=server", "--validate") : List.of("--dry-run=server"));
        } catch (RenderException failure) {
            // The templates may require the chart's own CRDs, so render offline with those added to the capabilities.
            List<String> crdVersions = CrdOutputParser.inShowOutput(showAll()).stream()
                    .flatMap(CrdFiles::capabilities)
                    .toList();
            if (crdVersions.isEmpty()) {
                throw failure;
            }
            List<String> offlineFlags = new ArrayList<>(List.of("--kube-version=" + discovery.serverVersion()));
            Stream.concat(crdVersions.stream(), discovery.capabilities().stream())
                    .forEach(version -> offlineFlags.add("--api-versions=" + version));
            return template(input, offlineFlags);
        }
    }

    private String template(RenderInput input, List<String> flags) {
        List<String> command = new ArrayList<>(
                List.of("template", "--include-crds", "--no-hooks", "--is-upgrade=" + !input.installs()));
        command.addAll(flags);
        return commands.run(command, new RenderInput(input.name(), 1, true, input.previous()), USES)
                .stdout();
    }

    /** The text of every file in crds/, those of disabled subcharts included. */
    private String showAll() {
        return commands.run(List.of("show", "crds"), RenderInput.NAMELESS, Set.of(Use.SOURCE))
                .stdout();
    }

    private static Stream<String> capabilities(KubeObject crd) {
        return crd.items("/spec/versions").stream()
                .map(version -> crd.text("/spec/group") + "/" + Json.text(version, "/name"))
                .flatMap(version -> Stream.of(version, version + "/" + crd.text("/spec/names/kind")));
    }
}
