package deploy.helm;

import deploy.helm.HelmArgument.Use;
import deploy.kube.Discovery;
import deploy.kube.RunContext;
import deploy.kube.config.PluginLogin;
import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.release.Release;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import java.io.File;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Has Helm fetch and render the chart, against the real cluster and a release history that deploy supplies. */
public final class Renderer {
    private static final Set<Use> RENDERING =
            Set.of(Use.SOURCE, Use.VALUES, Use.TEMPLATES, Use.POST_RENDERER, Use.DEPENDENCIES);

    private final EarlyRun early = new EarlyRun();
    private final RunContext context;
    private final ChartRequest request;
    private final ChartCommandRunner commands;
    private final PostRenderer postRenderer;

    public Renderer(
            Helm helm,
            RunContext context,
            ChartRequest request,
            InputStream stdin,
            Map<String, String> environment,
            Supplier<Optional<PluginLogin>> login) {
        this.context = context;
        this.request = request;
        this.postRenderer = new PostRenderer(request, environment, context.stop());
        this.commands = new ChartCommandRunner(
                helm, context, request, new PipedValues(stdin), ConcurrentHashMap.newKeySet(), login);
    }

    public ChartRequest request() {
        return request;
    }

    /** The Secrets that the templates have read with lookup so far. */
    public Set<ObjectId> lookups() {
        return Set.copyOf(commands.secretsRead());
    }

    /**
     * Starts the render that {@link #render} will probably be asked for next. It does not start one that may change
     * something: a post-renderer is any program, and --dependency-update writes to the chart's folder.
     */
    public void startEarly(RenderInput input) {
        if (request.postRenderer().isEmpty() && !request.updatesDependencies()) {
            ChartCommandRunner own = commands.stoppableAlone();
            early.start(
                    input,
                    () -> own.run(recordCommand(input), input, RENDERING),
                    own.context().stop());
        }
    }

    /** Drops the early render, if it has not been used. */
    public void discardEarly() {
        early.discard();
    }

    /** The next record, as Helm would store it. */
    public Release render(RenderInput input) {
        Release release = record(input);
        boolean expected = release.name().equals(input.name())
                && release.namespace().equals(request.namespace())
                && (input.installs() || release.revision() == input.revision());
        if (!expected) {
            throw new DeployException(
                    "Helm rendered " + release + " in " + release.namespace() + " instead of revision "
                            + input.revision() + " of " + input.name() + "; this version of Helm is not supported");
        }
        return release;
    }

    /** The name that Helm picks for --generate-name or --name-template. */
    public String generateName() {
        return record(RenderInput.NAMELESS, Use.NAMING).name();
    }

    /** The output of Helm's own dry run. */
    public String dryRun(RenderInput input, boolean byUpgrade, boolean onServer) {
        String mode = onServer ? "--dry-run=server" : "--dry-run=client";
        List<String> command = byUpgrade ? List.of("upgrade", "--install", mode) : List.of("install", mode);
        Rendered rendered = run(command, input, Use.PRINTING);
        DryRunOutput output =
                commands.newerFlags().applyTo(new DryRunOutput(rendered.stdout(), request.value("--output")));
        return (rendered.needsPostRenderer() ? output.withManifest(postRenderer::apply) : output).text();
    }

    /** The crds/ of the chart and of its enabled subcharts. */
    public List<KubeObject> crds(RenderInput input) {
        return new CrdFiles(commands.helm(), commands, context.discovery(), request).objects(input);
    }

    private Release record(RenderInput input, Use... more) {
        Rendered rendered = run(recordCommand(input), input, more);
        ObjectNode record = parse(rendered.stdout());
        if (rendered.needsPostRenderer()) {
            record.put("manifest", postRenderer.apply(Json.text(record, "/manifest")));
        }
        return new Release(record);
    }

    private static List<String> recordCommand(RenderInput input) {
        return List.of(input.installs() ? "install" : "upgrade", "--dry-run=server", "--output=json");
    }

    /** @param needsPostRenderer whether the post-renderer is a program that this Helm would not run */
    private record Rendered(String stdout, boolean needsPostRenderer) {}

    private Rendered run(List<String> command, RenderInput input, Use... more) {
        Set<Use> uses = EnumSet.copyOf(RENDERING);
        uses.addAll(List.of(more));
        return run(command, input, uses);
    }

    private Rendered run(List<String> command, RenderInput input, Set<Use> uses) {
        try {
            HelmRunner.Output output = early.take(input).orElseGet(() -> commands.run(command, input, uses));
            HelmStderr.relay(output.stderr(), context.events());
            return new Rendered(output.stdout(), !uses.contains(Use.POST_RENDERER));
        } catch (RenderException failure) {
            if (PostRenderer.isNoPlugin(failure) && uses.remove(Use.POST_RENDERER)) {
                return run(command, input, uses);
            }
            throw lacksNewDefaults(failure, command, input)
                    ? new RenderException(
                            failure,
                            "\n--reuse-values hides the new chart's defaults. It renders with --reset-then-reuse-values")
                    : failure;
        }
    }

    /** A failure of the post-renderer is not the values' fault, though the trial without it would pass. */
    private boolean lacksNewDefaults(RenderException failure, List<String> command, RenderInput input) {
        if (input.installs()
                || !request.has("--reuse-values")
                || !request.reusesValues()
                || failure.getMessage().contains("post render")) {
            return false;
        }
        try {
            commands.with(request.overNewDefaults()).run(command, input, Set.of(Use.SOURCE, Use.VALUES, Use.TEMPLATES));
            return true;
        } catch (RenderException likewise) {
            return false;
        }
    }

    /** Progress and OCI digests may come before the record, which is one line. */
    private ObjectNode parse(String stdout) {
        int start = stdout.stripTrailing().lastIndexOf('\n') + 1;
        stdout.substring(0, start).lines().forEach(context.events()::step);
        try {
            if (Json.parse(stdout.substring(start)) instanceof ObjectNode record) {
                return record;
            }
        } catch (JacksonException e) {
            // The parser's message quotes the output, which may hold secrets.
        }
        throw new DeployException("Helm did not print a release as JSON");
    }

    /** Gets the crds/ of the chart and of its enabled subcharts, which a release's record leaves out. */
    private record CrdFiles(Helm helm, ChartCommandRunner commands, Discovery discovery, ChartRequest request) {
        private static final Set<Use> USES = Set.of(Use.SOURCE, Use.VALUES, Use.TEMPLATES);

        List<KubeObject> objects(RenderInput input) {
            return isLocalChartWithoutCrds()
                    ? List.of()
                    : CrdOutputParser.inTemplateOutput(template(input), this::showAll);
        }

        private boolean isLocalChartWithoutCrds() {
            File folder = new File(request.chart());
            Stream<String[]> contents = Stream.of("crds", "charts").map(name -> new File(folder, name).list());
            boolean local = folder.isDirectory() && !request.has("--repo");
            return local && contents.allMatch(names -> names == null || names.length == 0);
        }

        /** Only `helm template` knows which subcharts are enabled, and it always renders the templates too. */
        private String template(RenderInput input) {
            try {
                return template(
                        input,
                        helm.major() == 3 ? List.of("--dry-run=server", "--validate") : List.of("--dry-run=server"));
            } catch (RenderException failure) {
                // The templates may require the chart's own CRDs, so render offline with those added to the
                // capabilities.
                List<String> crdVersions =
                        Lists.flatMap(CrdOutputParser.inShowOutput(showAll()), CrdFiles::capabilities);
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

        private static List<String> capabilities(KubeObject crd) {
            List<String> versions = Json.texts(crd.json(), "/spec/versions", "/name");
            List<String> apiVersions = Lists.map(versions, version -> crd.text("/spec/group") + "/" + version);
            return Lists.flatMap(
                    apiVersions, version -> List.of(version, version + "/" + crd.text("/spec/names/kind")));
        }
    }
}
