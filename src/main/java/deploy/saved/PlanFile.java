package deploy.saved;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.LimitedInput;
import deploy.util.Parallel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.crypto.Cipher;
import javax.crypto.CipherOutputStream;
import javax.crypto.spec.GCMParameterSpec;

/** The file of a saved plan: a line with the format's version, a salt, a nonce, and gzipped JSON under AES-256-GCM. */
public record PlanFile(Path path, PlanKey key) {
    private static final int VERSION = 1;
    private static final Pattern FIRST_LINE = Pattern.compile("deploy plan (\\d{1,9})\n");
    private static final int SALT_BYTES = 16;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_UNPACKED_BYTES = 256 << 20;

    /** Starts the slow derivation of the key now, beside the render, and returns what writes the file. */
    public Consumer<SavedPlan> writer() {
        byte[] line = ("deploy plan " + VERSION + "\n").getBytes(UTF_8);
        byte[] header = new byte[line.length + SALT_BYTES + NONCE_BYTES];
        new SecureRandom().nextBytes(header);
        System.arraycopy(line, 0, header, 0, line.length);
        Supplier<Cipher> cipher = Parallel.start(() -> cipher(Cipher.ENCRYPT_MODE, header));
        return plan -> write(header, cipher.get(), Json.bytes(plan.json()));
    }

    private void write(byte[] header, Cipher cipher, byte[] json) {
        try {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            file.write(header);
            try (OutputStream out = new GZIPOutputStream(new CipherOutputStream(file, cipher), 1 << 16)) {
                out.write(json);
            }
            if (json.length > MOST_UNPACKED_BYTES || file.size() > MOST_BYTES) {
                throw LimitedInput.tooLarge(MOST_BYTES, path.toString());
            }
            if (path.getParent() != null && !Files.isDirectory(path.getParent())) {
                Files.createDirectories(path.getParent());
            }
            Files.write(path, file.toByteArray());
        } catch (IOException e) {
            throw new DeployException("cannot write the plan to " + path + ": " + why(e));
        }
    }

    public SavedPlan read() {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] file = LimitedInput.readAll(in, MOST_BYTES, path.toString());
            int start = firstLineLength(file) + SALT_BYTES + NONCE_BYTES;
            if (file.length < start + TAG_BYTES) {
                throw cannotOpen();
            }
            byte[] packed =
                    cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(file, start)).doFinal(file, start, file.length - start);
            InputStream unpacked = new GZIPInputStream(new ByteArrayInputStream(packed), 1 << 16);
            return SavedPlan.of(Json.parse(LimitedInput.readAll(unpacked, MOST_UNPACKED_BYTES, path.toString())));
        } catch (GeneralSecurityException e) {
            throw cannotOpen();
        } catch (IOException e) {
            throw new DeployException("cannot read the plan " + path + ": " + why(e));
        }
    }

    private int firstLineLength(byte[] file) {
        Matcher line = FIRST_LINE.matcher(new String(file, 0, Math.min(file.length, 32), ISO_8859_1));
        if (!line.lookingAt()) {
            throw new DeployException(
                    path + " is damaged, or is not a saved plan. deploy plan --out FILE writes one, under "
                            + PlanKey.VARIABLE);
        }
        if (Integer.parseInt(line.group(1)) > VERSION) {
            throw new DeployException(path + " is a plan in the newer format " + line.group(1)
                    + ", and this deploy reads format " + VERSION + ". Apply it with the deploy that made it");
        }
        return line.end();
    }

    /** The cipher cannot tell a wrong key from a changed byte. */
    private DeployException cannotOpen() {
        return new DeployException("cannot open the plan " + path + ": " + PlanKey.VARIABLE
                + " is not the key that it was saved with, or the file is damaged");
    }

    /** @param header is authenticated too */
    private Cipher cipher(int mode, byte[] header) {
        int nonce = header.length - NONCE_BYTES;
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode,
                    key.derive(Arrays.copyOfRange(header, nonce - SALT_BYTES, nonce)),
                    new GCMParameterSpec(8 * TAG_BYTES, header, nonce, NONCE_BYTES));
            cipher.updateAAD(header);
            return cipher;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String why(IOException e) {
        return e instanceof NoSuchFileException
                ? "no such file"
                : e instanceof AccessDeniedException ? "permission denied" : String.valueOf(e.getMessage());
    }
}
