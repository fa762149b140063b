package deploy.plan.fields;

import deploy.kube.KubeClient;
import java.util.Set;

/**
 * Who has written a field, by an entry of managedFields.
 *
 * @param time when that manager last wrote anything to the object, in RFC 3339; may be empty
 */
public record FieldManager(String name, String time) {
    /** The default names of oc, k9s, the Kubernetes Dashboard, Headlamp, Lens, consoles in a browser, curl and Python scripts. */
    private static final Set<String> TOOLS = Set.of(
            "oc",
            "k9s",
            "dashboard",
            "headlamp",
            "node-fetch",
            "Mozilla",
            "curl",
            "OpenAPI-Generator",
            "python-requests",
            "Python-urllib");

    public boolean isPerson() {
        return name.startsWith("kubectl") || TOOLS.contains(name);
    }

    /** The server gives the name before-first-apply to fields whose writer it does not know. */
    public boolean isHelm() {
        return name.equals(KubeClient.MANAGER) || name.equals("before-first-apply");
    }
}
