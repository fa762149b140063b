package deploy.redact;

import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.KubeObject;
import deploy.util.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.ObjectNode;

/** Random passwords, in each form that a Secret may hold them, and in each encoding that a pod may print. */
class PasswordFormsTest {
    static List<PasswordForms.Holder> holders() {
        return PasswordForms.HOLDERS;
    }

    @ParameterizedTest
    @MethodSource("holders")
    void nothingOfThePasswordIsLeft(PasswordForms.Holder holder) {
        Random random = new Random(holder.template().hashCode());
        for (int tries = 0; tries < 30; tries++) {
            String password = holder.randomPassword(random);
            Redactor redactor = new Redactor();
            ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
            secret.putObject("data").put("value", PasswordForms.base64(holder.with(password)));
            redactor.learn(List.of(KubeObject.of(secret)));

            for (UnaryOperator<String> encoding : PasswordForms.ENCODINGS) {
                String printed = encoding.apply(password);
                assertThat(redactor.content("got " + printed + " there"))
                        .as("%s as %s", holder.with(password), printed)
                        .hasToString("got *** there");
            }
        }
    }

    @Property(seed = "21", tries = 200)
    void theIndexFindsTheLongestTextAtEachPosition(
            @ForAll @Size(max = 12) List<@Chars({'a', 'b'}) @StringLength(min = 4, max = 8) String> texts,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 30) String output) {
        TextIndex index = new TextIndex();
        texts.forEach(index::add);

        List<Span> expected = IntStream.range(0, output.length())
                .boxed()
                .flatMap(start -> texts.stream()
                        .filter(text -> output.startsWith(text, start))
                        .max(Comparator.comparing(String::length))
                        .map(text -> new Span(start, start + text.length()))
                        .stream())
                .toList();
        assertThat(index.find(output)).isEqualTo(expected);
    }
}
