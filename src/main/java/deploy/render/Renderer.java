package deploy.render;

import deploy.common.DeployException;
import deploy.common.Json;
import deploy.kube.Context;
import deploy.manifest.KubeObject;
import deploy.manifest.Manifest;
import deploy.release.Release;
import deploy.render.HelmArgument.Use;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Has Helm fetch and render the chart, against the real cluster and a history of our choosing. */
public final class Renderer {
    public record Request(String chart, String namespace, List<HelmArgument> arguments) {}

    private static final Set<Use> RENDERING =
            EnumSet.of(Use.SOURCE, Use.VALUES, Use.TEMPLATES, Use.POST_RENDERER, Use.DEPENDENCIES);
    private static final Pattern CRD_SOURCE = Pattern.compile("[^/]+(/charts/[^/]+)*/crds/.*");
    private static final Pattern ASKED_THE_CLUSTER =
            Pattern.compile("(?i)cluster unreachable|could not get (server version|apiVersions)|error calling lookup");
    private static final Pattern PASSING_FAULT = Pattern.compile(
            "(?i)connection (refused|reset|lost)|EOF|timeout|timed out|broken pipe|etcdserver|too many requests"
                    + "|unable to handle the request|an error on the server|internal error|GOAWAY");
    private static final Pattern NOT_OUR_CONCERN =
            Pattern.compile("(?i).*(CRD|crds/).*(not|skip).*(install|dry).*|.*contains CRDs.*");

    private final Helm helm;
    private final Context context;
    private final Request request;
    private final OnceOnlyInputs inputs;

    public Renderer(Helm helm, Context context, Request request, InputStream stdin) {
        this.helm = helm;
        this.context = context;
        this.request = request;
        this.inputs = new OnceOnlyInputs(stdin);
    }

    /** The next record, as Helm would store it. */
    public Release render(Basis basis) {
        List<String> command = List.of(basis.installs() ? "install" : "upgrade", "--dry-run=server", "--output=json");
        Release release = parse(run(command, basis, RENDERING, !basis.installs()));
        boolean expected = release.name().equals(basis.name())
                && release.namespace().equals(request.namespace())
                && (basis.installs() || release.revision() == basis.revision());
        if (!expected) {
            throw new DeployException(
                    "Helm rendered " + release + " in " + release.namespace() + " instead of revision "
                            + basis.revision() + " of " + basis.name() + "; this version of Helm is not supported");
        }
        return release;
    }

    /** For --generate-name and --name-template, which Helm resolves. */
    public String generateName() {
        Set<Use> uses = EnumSet.copyOf(RENDERING);
        uses.add(Use.NAMING);
        List<String> command = List.of("install", "--dry-run=server", "--output=json");
        return parse(run(command, new Basis("", 1, true, Optional.empty()), uses, false))
                .name();
    }

    /** Exactly what Helm prints. */
    public String dryRun(Basis basis, boolean byUpgrade, boolean onServer) {
        Set<Use> uses = EnumSet.copyOf(RENDERING);
        uses.add(Use.PRINTING);
        String mode = onServer ? "--dry-run=server" : "--dry-run=client";
        return run(
                byUpgrade ? List.of("upgrade", "--install", mode) : List.of("install", mode),
                basis,
                uses,
                !basis.installs());
    }

    /** Whether the chart's folder may change while it is rendered. */
    public boolean updatesDependencies() {
        return request.arguments().stream().anyMatch(argument -> argument.use() == Use.DEPENDENCIES);
    }

    /** The crds/ of the chart and of its enabled subcharts. */
    public List<KubeObject> crds(Basis basis) {
        Path folder = Path.of(request.chart());
        boolean local = Files.isDirectory(folder)
                && request.arguments().stream()
                        .noneMatch(argument -> argument.flag().equals("--repo"));
        if (local
                && Stream.of("crds", "charts")
                        .map(folder::resolve)
                        .map(path -> path.toFile().list())
                        .allMatch(names -> names == null || names.length == 0)) {
            return List.of();
        }
        List<String> template = new ArrayList<>(
                List.of("template", "--include-crds", "--no-hooks", "--is-upgrade=" + !basis.installs()));
        Set<Use> uses = EnumSet.of(Use.SOURCE, Use.VALUES, Use.TEMPLATES);
        String rendered;
        try {
            List<String> online =
                    helm.major() == 3 ? List.of("--dry-run=server", "--validate") : List.of("--dry-run=server");
            rendered =
                    run(Stream.concat(template.stream(), online.stream()).toList(), withoutHistory(basis), uses, false);
        } catch (RenderFailed failure) {
            // The templates may insist on the very CRDs that are being looked for.
            List<String> promised = promisedApiVersions();
            if (promised.isEmpty()) {
                throw failure;
            }
            template.add("--kube-version=" + context.discovery().serverVersion());
            Stream.concat(promised.stream(), context.discovery().capabilities().stream())
                    .forEach(version -> template.add("--api-versions=" + version));
            rendered = run(template, withoutHistory(basis), uses, false);
        }
        return Stream.of(rendered.split("(?m)^(?=---\n# Source: )"))
                .filter(part -> part.startsWith("---\n# Source: ")
                        && CRD_SOURCE
                                .matcher(part.lines()
                                        .skip(1)
                                        .findFirst()
                                        .orElse("")
                                        .substring("# Source: ".length()))
                                .matches())
                .flatMap(part -> Manifest.objects(part).stream())
                .toList();
    }

    private static Basis withoutHistory(Basis basis) {
        return new Basis(basis.name(), 1, true, basis.previous());
    }

    private List<String> promisedApiVersions() {
        String all =
                run(List.of("show", "crds"), new Basis("", 1, true, Optional.empty()), EnumSet.of(Use.SOURCE), false);
        return Manifest.objects(all.replaceAll("(?m)^(Pulled|Digest): .*\n", "")).stream()
                .flatMap(crd -> crd.items("/spec/versions").stream()
                        .map(version -> crd.text("/spec/group") + "/" + Json.text(version, "/name"))
                        .flatMap(version -> Stream.of(version, version + "/" + crd.text("/spec/names/kind"))))
                .toList();
    }

    /** @param helmReusesValues whether Helm has the history; if not, old values are passed as a first values file */
    private String run(List<String> command, Basis basis, Set<Use> uses, boolean helmReusesValues) {
        Instant deadline = context.now().plus(context.timeout());
        while (true) {
            try (Pipes pipes = new Pipes()) {
                List<String> arguments = new ArrayList<>(command);
                basis.previous()
                        .filter(previous -> !helmReusesValues
                                && reusesValues()
                                && !previous.config().isEmpty())
                        .ifPresent(previous ->
                                arguments.add("--values=" + pipes.serve(Json.bytesForYamlReader(previous.config()))));
                request.arguments().stream()
                        .filter(argument ->
                                uses.contains(argument.use()) || (helmReusesValues && argument.use() == Use.OLD_VALUES))
                        .forEach(argument -> arguments.add(inputs.forHelm(argument, pipes)));
                arguments.addAll(List.of("--namespace=" + request.namespace(), "--"));
                Stream.of(basis.name(), request.chart())
                        .filter(word -> !word.isEmpty())
                        .forEach(arguments::add);
                context.events().debug("running helm " + command.get(0));
                Helm.Output output = helm.run(arguments, basis.records());
                helm.major();
                context.stop().check();
                if (output.status() == 0) {
                    output.stderr()
                            .lines()
                            .filter(line -> !line.isBlank()
                                    && !NOT_OUR_CONCERN.matcher(line).matches())
                            .forEach(line -> context.events().warn("helm: " + line));
                    return output.stdout();
                }
                String error = output.stderr();
                if (!ASKED_THE_CLUSTER.matcher(error).find()
                        || !PASSING_FAULT.matcher(error).find()
                        || context.now().isAfter(deadline)) {
                    throw new RenderFailed(output);
                }
                context.events().warn("Helm could not reach the cluster; retrying");
                context.stop().sleep(Duration.ofSeconds(1));
            }
        }
    }

    /** Helm's rule: --reset-values beats the two flags that reuse; without any, old values stand in for no new ones. */
    public boolean reusesValues() {
        List<String> flags = request.arguments().stream()
                .filter(argument -> argument.use() == Use.OLD_VALUES)
                .map(HelmArgument::flag)
                .toList();
        return flags.isEmpty()
                ? request.arguments().stream().noneMatch(argument -> argument.use() == Use.VALUES)
                : !flags.contains("--reset-values");
    }

    /** Progress and OCI digests may come before the record, which is one line. */
    private Release parse(String stdout) {
        int start = stdout.stripTrailing().lastIndexOf('\n') + 1;
        stdout.substring(0, start).lines().forEach(context.events()::step);
        try {
            if (Json.parse(stdout.substring(start)) instanceof ObjectNode record) {
                return new Release(record);
            }
        } catch (JacksonException e) {
            // Said below, without quoting what may be secret.
        }
        throw new DeployException("Helm did not print a release as JSON");
    }
}
