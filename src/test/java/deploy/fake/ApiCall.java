package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.kube.Transport.Request;
import deploy.util.Json;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** One request, as the server understands it. The static methods choose requests for a {@link RequestFault}. */
public final class ApiCall {
    private static final Pattern RESOURCE = Pattern.compile(
            "/(?:api/(v1)|apis/([^/]+/[^/]+))(?:/namespaces/([^/]+)(?!/status$))?/([^/]+)(?:/([^/]+))?(?:/([^/]+))?");

    final Request request;
    final String path;
    final Optional<ServedKind> served;
    final String namespace;
    final String subresource;
    private final String nameInPath;
    private final JsonNode body;
    private final Map<String, String> query = new HashMap<>();

    ApiCall(Request request, ServedKinds kinds) {
        this.request = request;
        URI uri = URI.create(request.path());
        path = uri.getPath();
        for (String pair : Objects.toString(uri.getRawQuery(), "").split("&")) {
            String[] parts = pair.split("=", 2);
            query.put(parts[0], parts.length > 1 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        body = request.body().length == 0 ? Json.object() : Json.parse(request.body());
        Matcher match = RESOURCE.matcher(path);
        boolean matches = match.matches();
        Function<Integer, String> part = group -> matches ? Objects.toString(match.group(group), "") : "";
        served = kinds.byPlural(part.apply(1) + part.apply(2), part.apply(4));
        namespace = part.apply(3);
        nameInPath = part.apply(5);
        subresource = part.apply(6);
    }

    /** A create, update or patch of this object that is not a dry run. */
    public static Predicate<ApiCall> writeOf(String ref) {
        return call ->
                call.isWrite() && !call.verb().equals("delete") && call.ref().equals(ref);
    }

    /** A deletion of this object that is not a dry run. */
    public static Predicate<ApiCall> deleteOf(String ref) {
        return call ->
                call.isWrite() && call.verb().equals("delete") && call.ref().equals(ref);
    }

    /** The nth of the matching requests, counted from 1. */
    public static Predicate<ApiCall> nth(int n, Predicate<ApiCall> which) {
        AtomicInteger seen = new AtomicInteger();
        return call -> which.test(call) && seen.incrementAndGet() == n;
    }

    /** The RBAC verb. */
    public String verb() {
        return switch (request.method()) {
            case "GET" ->
                query("watch").equals("true") ? "watch" : nameInPath.isEmpty() && served.isPresent() ? "list" : "get";
            case "POST" -> "create";
            case "PUT" -> "update";
            default -> request.method().toLowerCase(Locale.ROOT);
        };
    }

    /** Empty for discovery. */
    public String kind() {
        return served.map(ServedKind::kind).orElse("");
    }

    public String name() {
        return nameInPath.isEmpty() ? Json.text(body, "/metadata/name") : nameInPath;
    }

    /** The object's name in the form that {@link FakeCluster} uses. */
    public String ref() {
        return ObjectStore.ref(kind(), namespace, name());
    }

    public boolean isPortForward() {
        return subresource.equals("portforward");
    }

    public boolean isLog() {
        return subresource.equals("log");
    }

    public JsonNode body() {
        return body;
    }

    public boolean isDryRun() {
        return query.containsKey("dryRun") || (verb().equals("delete") && body.has("dryRun"));
    }

    /** The path with its query. */
    public String url() {
        return request.path();
    }

    /** Whether it asks to change what is stored. */
    public boolean isWrite() {
        return !request.method().equals("GET") && !isDryRun();
    }

    /** Whether it is about one of Helm's release records. */
    public boolean isRecord() {
        return name().startsWith("sh.helm.release.v1.");
    }

    String query(String key) {
        return query.getOrDefault(key, "");
    }

    @Override
    public String toString() {
        return verb() + " " + (served.isPresent() ? ref() : path) + (isDryRun() ? " (dry run)" : "");
    }
}
