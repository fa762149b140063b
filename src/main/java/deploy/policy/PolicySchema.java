package deploy.policy;

import deploy.expression.ExpressionParser;
import deploy.yaml.Schema;
import java.util.List;

/** The keys of a policy file. SchemasTest writes share/schemas/policy.json from here. */
public final class PolicySchema {
    private static final String FOR_RELEASE = "Limits the entry to the releases of this name, which may hold *.";

    static final Schema MATCH = Schema.map()
            .with("kind", Schema.text(), "The kind of the objects, such as StatefulSet.")
            .with("name", Schema.text(), "The name of the objects, which may hold *.")
            .with("chart", Schema.text(), "The chart or subchart that renders the objects.")
            .with("group", Schema.text(), "The API group of the objects, such as apps.")
            .with("namespace", Schema.text(), "The namespace of the objects.");

    static final Schema DEPENDENCY = MATCH.with(
            "state",
            Schema.oneOf(List.of("ready", "present")),
            "Whether those objects must be ready, which is the default, or only exist.");

    static final Schema ENTRY = withSettings(MATCH.with("release", Schema.text(), FOR_RELEASE))
            .with("after", DEPENDENCY.oneOrList(), "The objects that come before this one.")
            .with(
                    "ready",
                    ExpressionParser.SCHEMA.oneOrList(),
                    "The object is ready when all of these hold, such as condition=Ready.")
            .with("failed", ExpressionParser.SCHEMA.oneOrList(), "The object has failed when any of these holds.")
            .with(
                    "ignoreFields",
                    Schema.text().oneOrList(),
                    "Fields that keep their value in the cluster, such as spec.replicas.")
            .with("unmask", Schema.text().oneOrList(), "Keys or variables whose values may be shown.");

    private static final Schema STRING = Schema.type("string");

    static final Schema CHECK = Schema.map()
            .with("check", STRING, "What to GET: service/NAME[:PORT]/PATH from each new pod, or a URL.")
            .with("release", Schema.text(), FOR_RELEASE)
            .with("status", Schema.between(100, 599).oneOrList(), "The HTTP statuses that count as a success.")
            .with("contains", STRING, "A text that the answer must contain.")
            .with("headers", STRING.byName(), "Headers to send. ${NAME} stands for an environment variable.")
            .with("https", Schema.type("boolean"), "Whether to ask the pods over TLS.")
            .requiring("check");

    public static final Schema FILE = Schema.map()
            .with("resources", ENTRY.list().orEmpty(), "Settings for the objects that each entry matches.")
            .with("checks", Schema.anyOf(STRING, CHECK).list().orEmpty(), "Health checks, as --check takes them.");

    private PolicySchema() {}

    private static Schema withSettings(Schema match) {
        Schema entry = match;
        for (Setting<?> setting : Setting.ALL) {
            entry = entry.with(setting.key(), setting.type().schema(), setting.meaning());
        }
        return entry;
    }
}
