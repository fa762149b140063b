package deploy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;

/** A pipe whose writers block until the test starts to read. */
final class FullPipe extends OutputStream {
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private final CompletableFuture<Void> reading = new CompletableFuture<>();

    @Override
    public void write(int oneByte) {
        reading.join();
        content.write(oneByte);
    }

    PrintStream stream() {
        return new PrintStream(this, true, UTF_8);
    }

    void startReading() {
        reading.complete(null);
    }

    String text() {
        return content.toString(UTF_8);
    }
}
