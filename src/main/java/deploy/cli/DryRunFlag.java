package deploy.cli;

import picocli.CommandLine.Option;

/** The flag of install, upgrade, rollback and uninstall that makes them change nothing. */
final class DryRunFlag {
    enum DryRunMode {
        NONE,
        CLIENT,
        SERVER
    }

    @Option(
            names = "--dry-run",
            arity = "0..1",
            fallbackValue = "client",
            paramLabel = "client",
            description = "client, server or none: print what Helm would, and change nothing")
    DryRunMode mode = DryRunMode.NONE;

    boolean isOn() {
        return mode != DryRunMode.NONE;
    }

    boolean isOnServer() {
        return mode == DryRunMode.SERVER;
    }
}
