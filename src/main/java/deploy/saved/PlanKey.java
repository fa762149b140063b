package deploy.saved;

import deploy.util.DeployException;
import java.security.GeneralSecurityException;
import java.util.Map;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** The secret under which plan files are encrypted. */
public final class PlanKey {
    public static final String VARIABLE = "DEPLOY_PLAN_KEY";

    private static final int SHORTEST = 16;

    /** OWASP's count for this hash. It is part of the file format, so a file cannot ask for more or less work. */
    private static final int ITERATIONS = 210_000;

    private final String text;

    /** Space around the key is dropped, since a key that was stored from a file ends in a line break. */
    public PlanKey(Map<String, String> environment) {
        text = environment.getOrDefault(VARIABLE, "").strip();
        if (text.codePointCount(0, text.length()) < SHORTEST) {
            throw new DeployException(VARIABLE + (text.isEmpty() ? " is not set" : " is too short")
                    + ". A saved plan holds Secrets, so it is encrypted under that variable, which needs at least "
                    + SHORTEST + " characters. To make a key: openssl rand -base64 32");
        }
    }

    SecretKey derive(byte[] salt) {
        try {
            PBEKeySpec spec = new PBEKeySpec(text.toCharArray(), salt, ITERATIONS, 256);
            return new SecretKeySpec(
                    SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                            .generateSecret(spec)
                            .getEncoded(),
                    "AES");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
