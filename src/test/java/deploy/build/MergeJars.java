package deploy.build;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/** Unpacks jars into one module for src/assembly/link: {@code MergeJars MODULE_FOLDER LICENCES_FOLDER JAR...} */
public final class MergeJars {
    private static final int MAJOR_VERSION = 7;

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
            byte[] content = in.readAllBytes();
            Files.write(to, entry.getName().endsWith(".class") ? withStackMaps(content) : content);
        }
    }

    /** The class archive can hold a class ready for use only if it has stack maps. picocli's are older than those. */
    private static byte[] withStackMaps(byte[] content) {
        if (content[MAJOR_VERSION] >= Opcodes.V1_6) {
            return content;
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        ClassVisitor raised = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public void visit(
                    int version, int access, String name, String signature, String parent, String[] interfaces) {
                super.visit(Opcodes.V1_6, access, name, signature, parent, interfaces);
            }
        };
        new ClassReader(content).accept(raised, 0);
        return writer.toByteArray();
    }
}
