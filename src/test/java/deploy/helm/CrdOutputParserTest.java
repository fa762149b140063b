package deploy.helm;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import org.junit.jupiter.api.Test;

class CrdOutputParserTest {
    @Test
    void templatesAreNoPartOfCrdsWhateverTheirFolderIsCalled() {
        String output = "Pulled: x\n" + from("app/crds/a.yaml", crd("a")) + from("app/charts/db/crds/b.yaml", crd("b"))
                + from("app/templates/crds/c.yaml", crd("c"));
        assertThat(CrdOutputParser.inTemplateOutput(output, () -> crd("a") + crd("b")))
                .map(KubeObject::name)
                .containsExactly("a", "b");
    }

    @Test
    void aFileThatWasMadeByHelmTemplateIsReadToItsEnd() {
        String file = from("app/templates/a.yaml", crd("a")) + from("app/templates/b.yaml", crd("b"));
        String output = from("app/crds/all.yaml", file) + from("app/templates/c.yaml", crd("c"));
        assertThat(CrdOutputParser.inTemplateOutput(output, () -> file))
                .map(KubeObject::name)
                .containsExactly("a", "b");
    }

    @Test
    void filesThatAreShownWithoutASeparatorStayApart() {
        assertThat(CrdOutputParser.inShowOutput("Digest: x\n" + crd("a") + "\n" + crd("b") + "---\n" + crd("c")))
                .map(KubeObject::name)
                .containsExactly("a", "b", "c");
    }

    private static String from(String path, String text) {
        return "---\n# Source: " + path + "\n" + text;
    }

    private static String crd(String name) {
        return "kind: CustomResourceDefinition\napiVersion: apiextensions.k8s.io/v1\nmetadata:\n  name: " + name + "\n";
    }
}
