package deploy.e2e;

import java.nio.file.Path;

/** The Helm versions under test; {@code @EnumSource} runs a test with each. */
public enum Helm {
    HELM3,
    HELM4;

    public Path binary() {
        return Sandbox.exported(name());
    }
}
