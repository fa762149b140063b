package deploy.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.StackTraceElementProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import ch.qos.logback.core.status.NopStatusListener;

/** Logback's whole configuration. Logback finds it through META-INF/services, so its console default never applies. */
public final class LogbackConfigurator extends ContextAwareBase implements Configurator {
    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        loggers.getStatusManager().add(new NopStatusListener());
        // Libraries stay silent: fabric8 logs headers and bodies, with tokens that the redactor does not know.
        loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
        RedactingAppender appender = new RedactingAppender();
        appender.setContext(loggers);
        appender.start();
        Logger ours = loggers.getLogger("deploy");
        ours.setLevel(Level.DEBUG);
        ours.addAppender(appender);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static final class RedactingAppender extends UnsynchronizedAppenderBase<ILoggingEvent> {
        @Override
        protected void append(ILoggingEvent event) {
            StringBuilder text = new StringBuilder(String.valueOf(event.getFormattedMessage()));
            IThrowableProxy thrown = event.getThrowableProxy();
            if (thrown != null) {
                text.append('\n').append(thrown.getClassName()).append(": ").append(thrown.getMessage());
                appendFrames(thrown, text);
                // A cause's message is left out: a parser's may quote the kubeconfig or a response.
                for (IThrowableProxy cause = thrown.getCause(); cause != null; cause = cause.getCause()) {
                    appendFrames(cause, text.append("\nCaused by: ").append(cause.getClassName()));
                }
            }
            DebugLog.publish(text.toString());
        }

        private static void appendFrames(IThrowableProxy thrown, StringBuilder text) {
            for (StackTraceElementProxy frame : thrown.getStackTraceElementProxyArray()) {
                text.append("\n    ").append(frame.getSTEAsString());
            }
        }
    }
}
