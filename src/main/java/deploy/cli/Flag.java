package deploy.cli;

import deploy.helm.HelmArgument.Use;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every flag, in both Helms' spellings. The syntax is that of the help: "=X" needs a value, "[=X]" may have one, and
 * the rest are booleans. The letters are those of {@link Command}.
 */
enum Flag {
    // Our own. Each has a DEPLOY_* variable.
    ALLOWED_FAILURES(
            "--allowed-failures=N",
            "IURXPW",
            "Exits that a pod may have before it fails the release, or unlimited (default 3)"),
    FAILURE_GRACE(
            "--failure-grace=DURATION",
            "IURXPW",
            "How long a missing image or Secret, or refused pods, may stand (default 30s)"),
    STABLE_FOR("--stable-for=DURATION", "IURXPW", "How long a container without a probe must stay up (default 5s)"),
    POLICY("--policy=FILE", "IURXPW", "Policy and order by kind, name or chart"),
    LOGS("--logs", "IURPW", "Show the logs of new pods, besides those of hooks and awaited Jobs"),
    DIFF("--diff", "IUP", "Show the plan before applying it"),
    UPGRADE_CRDS("--upgrade-crds", "IUP", "Apply the chart's crds/ where it differs from the cluster"),
    RECREATE_ON_IMMUTABLE(
            "--recreate-on-immutable", "IURP", "Delete and create an object whose change is refused as immutable"),
    BREAK_LOCK("--break-lock", "IURXP", "Take over at once from a pending revision that Helm left"),
    REPORT("--report=FILE", "IURXW", "Write the outcome as JSON"),
    JUNIT("--junit=FILE", "IURXW", "Write the outcome as JUnit XML"),
    DETAILED_EXITCODE("--detailed-exitcode", "P", "Exit with 2 if there are changes"),
    HELM_BINARY("--helm-binary=FILE", "IURXPW", "The Helm that renders (default: the first on PATH)"),

    // Helm's, carried out by us.
    INSTALL("-i --install", "UP", "Install the release if it does not exist"),
    REPLACE("--replace", "I", "Reuse the name of a release whose latest revision failed"),
    CREATE_NAMESPACE("--create-namespace", "IUP", "Create the namespace when installing"),
    SKIP_CRDS("--skip-crds", "IUP", "Leave the chart's crds/ alone"),
    WAIT(
            "--wait[=true]",
            "IURXP",
            "true, watcher or legacy: wait before the post hooks, or until uninstalled objects are gone; false or hookOnly: do not wait"),
    WAIT_FOR_JOBS("--wait-for-jobs", "IURPW", "Wait for Jobs too"),
    TIMEOUT("--timeout=DURATION", "IURXPW", "The limit for each wait and each hook; 0 for none (default 5m)"),
    ATOMIC("--atomic --rollback-on-failure", "IUP", "Undo a failure: roll back, or uninstall a first install"),
    CLEANUP_ON_FAIL("--cleanup-on-fail", "URP", "On failure, delete what this run created"),
    FORCE("--force --force-replace", "IURP", "Replace objects instead of patching them"),
    FORCE_CONFLICTS("--force-conflicts", "IURP", "Always on: the chart wins over other managers"),
    SERVER_SIDE_INSTALL("--server-side", "I", "Always on"),
    SERVER_SIDE("--server-side=MODE", "URP", "true, false or auto; applying is always server-side"),
    RECREATE_PODS("--recreate-pods", "URP", "Delete the pods of existing workloads after applying"),
    TAKE_OWNERSHIP("--take-ownership", "IUP", "Adopt objects that belong to no release, or to another"),
    DISABLE_OPENAPI_VALIDATION(
            "--disable-openapi-validation", "IUP", "Always on: an unknown field is dropped with a warning"),
    NO_HOOKS("--no-hooks", "IURXP", "Do not run hooks"),
    HISTORY_MAX("--history-max=N", "URP", "Revisions to keep; 0 for all (default 10)"),
    DESCRIPTION("--description=TEXT", "IURXP", "The revision's description", Use.PRINTING),
    LABELS("-l --labels=KEY=VALUE,...", "IUP", "Labels for the release's record", Use.PRINTING),
    DRY_RUN("--dry-run[=client]", "IURX", "client, server or none: print what Helm would, and change nothing"),
    HIDE_SECRET("--hide-secret", "IUP", "Leave Secrets out of a dry run's output", Use.PRINTING),
    HIDE_NOTES("--hide-notes", "IUP", "Do not print the chart's notes", Use.PRINTING),
    OUTPUT("-o --output=FORMAT", "IUP", "table, json or yaml; for plan: table, json or markdown", Use.PRINTING),
    CASCADE("--cascade=MODE", "X", "background, foreground or orphan"),
    KEEP_HISTORY("--keep-history", "X", "Keep the release's records"),
    IGNORE_NOT_FOUND("--ignore-not-found", "X", "Succeed if there is no such release"),
    COLOR("--color --colour=WHEN", "IURXPW", "auto, always or never"),
    DEBUG("--debug", "IURXPW", "Show each request to the cluster", Use.PRINTING),
    VERBOSITY("-v --v=LEVEL", "IURXPW", "No effect, with a warning: use --debug"),
    HELP("-h --help", "IURXPW", "Show this help"),

    // Helm's, passed on to it.
    VALUES("-f --values=FILE,...", "IUP", "Values from files, URLs or - for standard input", Use.VALUES),
    SET("--set=KEY=VALUE,...", "IUP", "Values", Use.VALUES),
    SET_STRING("--set-string=KEY=VALUE,...", "IUP", "Values, as strings", Use.VALUES),
    SET_FILE("--set-file=KEY=FILE,...", "IUP", "Values, from the content of files", Use.VALUES),
    SET_JSON("--set-json=KEY=JSON,...", "IUP", "Values, as JSON", Use.VALUES),
    SET_LITERAL("--set-literal=KEY=VALUE", "IUP", "One value, exactly as written", Use.VALUES),
    RESET_VALUES("--reset-values", "UP", "Start from the chart's values", Use.OLD_VALUES),
    REUSE_VALUES("--reuse-values", "UP", "Start from the last revision's values", Use.OLD_VALUES),
    RESET_THEN_REUSE_VALUES(
            "--reset-then-reuse-values",
            "UP",
            "Start from the chart's values, then those last supplied",
            Use.OLD_VALUES),
    VERSION("--version=RANGE", "IUP", "The chart's version", Use.SOURCE),
    DEVEL("--devel", "IUP", "Consider pre-release versions", Use.SOURCE),
    REPO("--repo=URL", "IUP", "The chart's repository", Use.SOURCE),
    USERNAME("--username=NAME", "IUP", "The repository's user", Use.SOURCE),
    PASSWORD("--password=TEXT", "IUP", "The repository's password", Use.SOURCE),
    PASS_CREDENTIALS("--pass-credentials", "IUP", "Send them to every domain", Use.SOURCE),
    CA_FILE("--ca-file=FILE", "IUP", "The repository's certificate authority", Use.SOURCE),
    CERT_FILE("--cert-file=FILE", "IUP", "A client certificate for the repository", Use.SOURCE),
    KEY_FILE("--key-file=FILE", "IUP", "That certificate's key", Use.SOURCE),
    INSECURE_SKIP_TLS_VERIFY(
            "--insecure-skip-tls-verify", "IUP", "Do not check the repository's certificate", Use.SOURCE),
    PLAIN_HTTP("--plain-http", "IUP", "Reach the registry without TLS", Use.SOURCE),
    VERIFY("--verify", "IUP", "Check the chart's signature", Use.SOURCE),
    KEYRING("--keyring=FILE", "IUP", "The public keys for that", Use.SOURCE),
    DEPENDENCY_UPDATE("--dependency-update", "IUP", "Fetch missing dependencies first", Use.DEPENDENCIES),
    ENABLE_DNS("--enable-dns", "IUP", "Let templates look up names", Use.TEMPLATES),
    RENDER_SUBCHART_NOTES("--render-subchart-notes", "IUP", "Include subcharts' notes", Use.TEMPLATES),
    SKIP_SCHEMA_VALIDATION(
            "--skip-schema-validation", "IUP", "Do not check values against the chart's schema", Use.TEMPLATES),
    POST_RENDERER(
            "--post-renderer=NAME",
            "IUP",
            "A program (Helm 3) or plugin (Helm 4) that rewrites the manifest",
            Use.POST_RENDERER),
    POST_RENDERER_ARGS("--post-renderer-args=TEXT", "IUP", "An argument for it", Use.POST_RENDERER),
    GENERATE_NAME("-g --generate-name", "I", "Make up the release's name", Use.NAMING),
    NAME_TEMPLATE("--name-template=TEMPLATE", "I", "A template for the release's name", Use.NAMING),
    REGISTRY_CONFIG("--registry-config=FILE", "IURXPW", "Helm's registry logins", Use.SOURCE),
    REPOSITORY_CONFIG("--repository-config=FILE", "IURXPW", "Helm's list of repositories", Use.SOURCE),
    REPOSITORY_CACHE("--repository-cache=FOLDER", "IURXPW", "Helm's cache of repository indexes", Use.SOURCE),
    CONTENT_CACHE("--content-cache=FOLDER", "IURXPW", "Helm 4's cache of charts", Use.SOURCE),

    // The connection, for both.
    NAMESPACE("-n --namespace=NAME", "IURXPW", "The release's namespace"),
    KUBECONFIG("--kubeconfig=FILE", "IURXPW", "The kubeconfig, instead of those in KUBECONFIG", Use.SOURCE),
    KUBE_CONTEXT("--kube-context=NAME", "IURXPW", "Its context", Use.SOURCE),
    KUBE_APISERVER("--kube-apiserver=URL", "IURXPW", "The API server", Use.SOURCE),
    KUBE_TOKEN("--kube-token=TOKEN", "IURXPW", "A bearer token", Use.SOURCE),
    KUBE_CA_FILE("--kube-ca-file=FILE", "IURXPW", "The server's certificate authority", Use.SOURCE),
    KUBE_AS_USER("--kube-as-user=NAME", "IURXPW", "A user to impersonate", Use.SOURCE),
    KUBE_AS_GROUP("--kube-as-group=NAME", "IURXPW", "A group to impersonate; repeatable", Use.SOURCE),
    KUBE_TLS_SERVER_NAME("--kube-tls-server-name=NAME", "IURXPW", "The name in the server's certificate", Use.SOURCE),
    KUBE_INSECURE_SKIP_TLS_VERIFY(
            "--kube-insecure-skip-tls-verify", "IURXPW", "Do not check that certificate", Use.SOURCE),
    QPS("--qps=RATE", "IURXPW", "The most requests a second; no limit by default", Use.SOURCE),
    BURST_LIMIT("--burst-limit=N", "IURXPW", "The requests that may exceed that rate (default 100)", Use.SOURCE);

    final String syntax;
    final String commands;
    final String help;
    final @Nullable Use use;

    Flag(String syntax, String commands, String help) {
        this(syntax, commands, help, null);
    }

    Flag(String syntax, String commands, String help, @Nullable Use use) {
        this.syntax = syntax;
        this.commands = commands;
        this.help = help;
        this.use = use;
    }

    static List<Flag> of(Command command) {
        return Stream.of(values())
                .filter(flag -> flag.commands.indexOf(command.letter) >= 0)
                .toList();
    }

    String[] names() {
        int value = syntax.indexOf('=');
        return (value < 0 ? syntax : syntax.substring(0, value).replace("[", "")).split(" ");
    }

    String longName() {
        return Stream.of(names())
                .filter(name -> name.startsWith("--"))
                .findFirst()
                .orElseThrow();
    }

    boolean isBoolean() {
        return !syntax.contains("=");
    }

    /** What the flag means without a value; empty if it needs one. */
    Optional<String> bareValue() {
        return syntax.endsWith("]")
                ? Optional.of(valueLabel().replace("]", ""))
                : Optional.of("true").filter(any -> isBoolean());
    }

    String valueLabel() {
        return syntax.substring(syntax.indexOf('=') + 1);
    }

    boolean isOurOwn() {
        return compareTo(HELM_BINARY) <= 0;
    }

    /** The variable that stands in for it; empty if there is none. */
    String variable() {
        return switch (this) {
            case NAMESPACE -> "HELM_NAMESPACE";
            case KUBE_CONTEXT -> "HELM_KUBECONTEXT";
            case KUBE_APISERVER -> "HELM_KUBEAPISERVER";
            case KUBE_TOKEN -> "HELM_KUBETOKEN";
            case KUBE_CA_FILE -> "HELM_KUBECAFILE";
            case KUBE_AS_USER -> "HELM_KUBEASUSER";
            case KUBE_AS_GROUP -> "HELM_KUBEASGROUPS";
            case KUBE_TLS_SERVER_NAME -> "HELM_KUBETLS_SERVER_NAME";
            case KUBE_INSECURE_SKIP_TLS_VERIFY -> "HELM_KUBEINSECURE_SKIP_TLS_VERIFY";
            case HISTORY_MAX -> "HELM_MAX_HISTORY";
            case QPS, BURST_LIMIT, DEBUG, COLOR -> "HELM_" + name();
            default -> isOurOwn() ? "DEPLOY_" + name() : "";
        };
    }
}
