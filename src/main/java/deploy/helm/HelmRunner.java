package deploy.helm;

import deploy.util.StopSignal;
import java.util.List;
import java.util.Map;

/** Runs one Helm command to its end. */
public interface HelmRunner {
    record Output(int status, String stdout, String stderr) {}

    /** The binary's name or path, for error messages. */
    String binary();

    /**
     * @param records the release's history, as a JSON list, for Helm's memory driver
     * @param variables are added to the command's environment
     */
    Output run(List<String> arguments, byte[] records, Map<String, String> variables, StopSignal stop);
}
