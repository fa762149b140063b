package deploy.cli;

import picocli.CommandLine.ITypeConverter;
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
            converter = DryRunConverter.class,
            description = "client, server or none: print what Helm would, and change nothing")
    DryRunMode mode = DryRunMode.NONE;

    boolean isOn() {
        return mode != DryRunMode.NONE;
    }

    boolean isOnServer() {
        return mode == DryRunMode.SERVER;
    }

    static final class DryRunConverter implements ITypeConverter<DryRunMode> {
        @Override
        public DryRunMode convert(String text) {
            return switch (text) {
                case "client", "unset" -> DryRunMode.CLIENT;
                case "server" -> DryRunMode.SERVER;
                case "none" -> DryRunMode.NONE;
                default -> Converters.bool(text, "client, server or none") ? DryRunMode.CLIENT : DryRunMode.NONE;
            };
        }
    }
}
