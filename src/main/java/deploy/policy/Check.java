package deploy.policy;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** A question that shows whether a release works, from --check, --check-command or the policy file's checks. */
public sealed interface Check {
    /**
     * What to send with a GET, and what must come back.
     *
     * @param statuses empty for any from 200 to 399
     * @param contains text that the body must have; may be empty
     */
    record Request(Map<String, String> headers, List<Integer> statuses, String contains) {
        public static final Request PLAIN = new Request(Map.of(), List.of(), "");

        public boolean accepts(int status) {
            return statuses.isEmpty() ? status >= 200 && status < 400 : statuses.contains(status);
        }
    }

    /**
     * A GET to each pod behind a Service.
     *
     * @param port the name or number of one of the Service's ports; may be empty
     * @param https empty if the Service's port decides
     */
    record OfService(String service, String port, String path, Optional<Boolean> https, Request request)
            implements Check {
        private static final Pattern SYNTAX = Pattern.compile(
                "(?:service|svc)/([a-z0-9][a-z0-9-]{0,62})(?::([a-z0-9-]{1,15}))?(/[^\\s#\\p{Cntrl}]*)?");

        @Override
        public String toString() {
            return "service/" + service + (port.isEmpty() ? "" : ":" + port) + path;
        }
    }

    /** A GET from the machine that deploy runs on. */
    record OfUrl(String url, Request request) implements Check {
        @Override
        public String toString() {
            return url;
        }
    }

    /** A shell command. Only a flag or its variable can name one, never a file or a chart. */
    record OfCommand(String command) implements Check {
        @Override
        public String toString() {
            return command;
        }
    }

    /** Throws IllegalArgumentException, saying what was expected. */
    static Check parse(String text) {
        return parse(text, Optional.empty(), Request.PLAIN);
    }

    static Check parse(String text, Optional<Boolean> https, Request request) {
        Matcher service = OfService.SYNTAX.matcher(text);
        if (service.matches()) {
            return new OfService(
                    service.group(1),
                    Objects.toString(service.group(2), ""),
                    Objects.toString(service.group(3), "/"),
                    https,
                    request);
        }
        if (HttpUrl.parse(text) == null || !text.matches("https?://\\S+")) {
            throw new IllegalArgumentException("expected service/NAME[:PORT]/PATH, or an http or https URL");
        }
        if (https.isPresent()) {
            throw new IllegalArgumentException("https is only for a Service, since a URL has its own scheme");
        }
        return new OfUrl(text, request);
    }
}
