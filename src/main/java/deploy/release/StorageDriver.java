package deploy.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import deploy.kube.ApiResource;
import deploy.model.KubeObject;
import deploy.util.DeployException;
import java.util.Base64;

/** The kind of object that holds a record. */
public enum StorageDriver {
    SECRET,
    CONFIG_MAP;

    public static StorageDriver named(String name) {
        return switch (name) {
            case "", "secret", "secrets" -> SECRET;
            case "configmap", "configmaps" -> CONFIG_MAP;
            default -> throw new DeployException("HELM_DRIVER=" + name + " is not supported: use secret or configmap");
        };
    }

    ApiResource resource() {
        return this == SECRET ? ApiResource.SECRETS : ApiResource.CONFIG_MAPS;
    }

    /** A Secret adds a layer of base64 on the wire. */
    String wrap(String encoded) {
        return this == SECRET ? Base64.getEncoder().encodeToString(encoded.getBytes(ISO_8859_1)) : encoded;
    }

    String unwrap(KubeObject stored, String key) {
        String data = stored.text("/data/" + key);
        return this == SECRET ? new String(Base64.getDecoder().decode(data), ISO_8859_1) : data;
    }
}
