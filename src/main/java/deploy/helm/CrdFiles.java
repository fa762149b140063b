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
final class CrdFiles {
    private static final Set<Use> USES = Set.of(Use.SOURCE, Use.VALUES, Use.TEMPLATES);

    private final Helm helm;
    private final HelmCalls calls;
    private final Discovery discovery;
    private final ChartRequest request;

    CrdFiles(Helm helm, HelmCalls calls, Discovery discovery, ChartRequest request) {
        this.helm = helm;
        this.calls = calls;
        this.discovery = discovery;
        this.request = request;
    }

    List<KubeObject> objects(RenderInput basis) {
        return isAFolderWithoutAny() ? List.of() : CrdText.inTemplateOutput(template(basis), this::showAll);
    }

    private boolean isAFolderWithoutAny() {
        File folder = new File(request.chart());
        return folder.isDirectory()
                && !request.has("--repo")
                && Stream.of("crds", "charts")
                        .map(name -> new File(folder, name).list())
                        .allMatch(names -> names == null || names.length == 0);
    }

    /** Only `helm template` knows which subcharts are enabled, and it insists on rendering the templates too. */
    private String template(RenderInput basis) {
        try {
            return template(
                    basis, helm.major() == 3 ? List.of("--dry-run=server", "--validate") : List.of("--dry-run=server"));
        } catch (RenderFailed failure) {
            // The templates may demand the very CRDs that are being looked for, so pretend that the cluster has them.
            List<String> promised = CrdText.inShowOutput(showAll()).stream()
                    .flatMap(CrdFiles::capabilities)
                    .toList();
            if (promised.isEmpty()) {
                throw failure;
            }
            List<String> pretence = new ArrayList<>(List.of("--kube-version=" + discovery.serverVersion()));
            Stream.concat(promised.stream(), discovery.capabilities().stream())
                    .forEach(version -> pretence.add("--api-versions=" + version));
            return template(basis, pretence);
        }
    }

    private String template(RenderInput basis, List<String> flags) {
        List<String> command = new ArrayList<>(
                List.of("template", "--include-crds", "--no-hooks", "--is-upgrade=" + !basis.installs()));
        command.addAll(flags);
        return calls.run(command, new RenderInput(basis.name(), 1, true, basis.previous()), USES)
                .stdout();
    }

    /** With those of disabled subcharts. */
    private String showAll() {
        return calls.run(List.of("show", "crds"), RenderInput.NAMELESS, Set.of(Use.SOURCE))
                .stdout();
    }

    private static Stream<String> capabilities(KubeObject crd) {
        return crd.items("/spec/versions").stream()
                .map(version -> crd.text("/spec/group") + "/" + Json.text(version, "/name"))
                .flatMap(version -> Stream.of(version, version + "/" + crd.text("/spec/names/kind")));
    }
}
