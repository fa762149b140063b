package deploy.helm;

import deploy.util.StopSignal;
import java.util.List;
import java.util.Map;

/** Runs one Helm command to its end. */
public interface HelmRunner {
    record Output(int status, String stdout, String stderr) {}

    /** The binary's name or path, for error messages. */
    String binary();

    /** @param records the release's history, as a JSON list, for Helm's memory driver */
    Output run(List<String> arguments, byte[] records, StopSignal stop);

    /** A runner whose commands also get these environment variables. A runner that starts no process ignores them. */
    default HelmRunner withVariables(Map<String, String> variables) {
        return this;
    }
}
