package deploy.build;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;

/** Unpacks jars into one module for src/assembly/link: {@code MergeJars MODULE_FOLDER LICENCES_FOLDER JAR...} */
public final class MergeJars {
    private MergeJars() {}

    public static void main(String[] arguments) throws IOException {
        for (String name : List.of(arguments).subList(2, arguments.length)) {
            Path file = Path.of(name);
            try (JarFile jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ, Runtime.version())) {
                for (JarEntry entry : jar.versionedStream().toList()) {
                    String path = entry.getName();
                    if (path.matches("META-INF/[^/]*(LICENSE|NOTICE)[^/]*")) {
                        copy(
                                jar,
                                entry,
                                Path.of(
                                        arguments[1],
                                        file.getFileName() + "-" + Path.of(path).getFileName()));
                    } else if (!path.matches("(META|OSGI)-INF/.*|module-info.class|.*/")) {
                        copy(jar, entry, Path.of(arguments[0], path));
                    }
                }
            }
        }
    }

    private static void copy(JarFile jar, JarEntry entry, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        try (InputStream in = jar.getInputStream(entry)) {
            Files.copy(in, to);
        }
    }
}
