package deploy.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;

/** A seed that changes with the commit, so that samples cover new ground and a failure can still be repeated. */
public final class CommitSeed {
    private static final long OUTSIDE_A_CHECKOUT = 1;

    private CommitSeed() {}

    /** Prints the seed. The system property, if set, overrides it. */
    public static long get(String property) {
        String chosen = System.getProperty(property);
        long seed = chosen == null ? ofCheckout(Path.of(".")) : Long.parseLong(chosen);
        System.out.println("Seed: -D" + property + "=" + seed);
        return seed;
    }

    static long ofCheckout(Path folder) {
        try {
            Process git = new ProcessBuilder("git", "rev-parse", "HEAD")
                    .directory(folder.toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String commit = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
            return commit.matches("[0-9a-f]{40,}") ? Long.parseLong(commit.substring(0, 12), 16) : OUTSIDE_A_CHECKOUT;
        } catch (IOException gitIsMissing) {
            return OUTSIDE_A_CHECKOUT;
        }
    }
}
