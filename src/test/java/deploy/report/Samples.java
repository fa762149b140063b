package deploy.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.model.KubeObject;
import deploy.model.ObjectId;
import deploy.redact.Redactor;
import deploy.report.Event.Row;
import deploy.report.PlanReport.Field;
import deploy.util.Lists;
import deploy.yaml.Yaml;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

final class Samples {
    static final ObjectId WEB = deployment("web");

    /** All that a log line could try on a terminal, a runner, XML or Markdown. */
    static final String HOSTILE =
            "\033[2J\033]0;title\007\0\r\n::error::x ##[error]y ]]></failure><b>&amp; ``` | @all [a](b) \uD800\uFFFF";

    private Samples() {}

    static Field field(String path, List<String> removed, List<String> added) {
        Redactor redactor = new Redactor();
        return new Field(path, Lists.map(removed, redactor::content), Lists.map(added, redactor::content));
    }

    static ObjectId deployment(String name) {
        return new ObjectId("apps", "Deployment", "prod", name);
    }

    static KubeObject object(String yaml) {
        return KubeObject.of(Yaml.read(yaml.getBytes(UTF_8), "test"));
    }

    static Row row(String name, String counts, String reason, int seconds) {
        return new Row(deployment(name), counts, reason, Duration.ofSeconds(seconds));
    }

    static final class SetClock extends Clock {
        int seconds;

        @Override
        public Instant instant() {
            return Instant.EPOCH.plusSeconds(seconds);
        }

        @Override
        public ZoneId getZone() {
            return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
            throw new UnsupportedOperationException();
        }
    }
}
