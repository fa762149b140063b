package deploy.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import deploy.model.ObjectId;
import deploy.report.PlanReport.Action;
import deploy.report.PlanReport.Field;
import deploy.report.PlanReport.Item;
import deploy.report.format.Palette;
import deploy.report.format.PlanFormat;
import deploy.util.Json;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanFormatTest {
    private static final Field VERSION = Samples.field("metadata.labels.chart", List.of("1"), List.of("2"));
    private static final Item CLAIM =
            Item.plain(new ObjectId("", "PersistentVolumeClaim", "other", "data"), Action.DELETE, "");

    private static ObjectId id(String name) {
        return new ObjectId("", "Thing", "prod", name);
    }

    private static Item update(String name, boolean restarts, Field... fields) {
        return new Item(id(name), Action.UPDATE, List.of(fields), restarts, List.of(), "", List.of());
    }

    private static PlanFormat format(Stream<Item> items) {
        List<PlanReport.Kept> kept = List.of(new PlanReport.Kept(id("k"), "it holds data"));
        return new PlanFormat(new PlanReport(
                "shop",
                "prod",
                2,
                0,
                0,
                items.toList(),
                List.of(),
                List.of(),
                kept,
                List.of(),
                List.of(),
                List.of(),
                1));
    }

    @Test
    void whatCanHurtComesFirstAndWhatRepeatsIsSaidOnce() {
        PlanFormat plan = format(Stream.of(
                Item.plain(id("new"), Action.CREATE, ""),
                update("a", false, VERSION),
                update("b", false, VERSION, Samples.field("spec.port", List.of("80"), List.of("81"))),
                update("web", true, VERSION),
                CLAIM,
                Item.plain(id("x"), Action.REFUSED, "no such kind"),
                Item.plain(id("y"), Action.REFUSED, "no such kind")));

        assertThat(plan.text(Palette.PLAIN)).isEqualTo("""
                ! 2 objects: refused
                    in Thing/x, Thing/y
                    no such kind
                - PersistentVolumeClaim/data in other: delete, WITH ALL THE DATA THAT IT HOLDS
                = Thing/k: kept
                    it holds data
                ~ Thing/web: update, restarts its pods
                ~ Thing/b: update
                    spec.port
                    - 80
                    + 81
                ~ 3 objects: the same update
                    in Thing/a, Thing/b, Thing/web
                    metadata.labels.chart
                    - 1
                    + 2
                + Thing/new: create

                Plan for shop in prod, revision 2: 1 to create, 3 to update, 1 to delete, 2 refused; 1 object unchanged.
                """);
        assertThat(plan.text(new Palette(true))).contains("\033[31m- PersistentVolumeClaim", "\033[32m+ 81");
        assertThat(Json.text(Json.parse(plan.json()), "/changes/1/fields/0/path"))
                .isEqualTo(VERSION.path());
    }

    @Test
    void aLongDiffIsFoldedAndStaysWholeIfItFits() {
        Field text = Samples.field("data.a", List.of(), Collections.nCopies(500, "line"));

        assertThat(format(Stream.of(update("a", false, text))).markdown())
                .contains("<details><summary>501 lines</summary>", "+ line\n".repeat(500))
                .doesNotContain("Shortened");
    }

    @ParameterizedTest
    @CsvSource({"1, 50000, é, 10", "1, 1, x, 900000", "300, 100, `, 400", "5000, 2, x, 10"})
    void markdownFitsACommentAndKeepsWhatComesFirst(int objects, int lines, String letter, int width) {
        Stream<Item> large = IntStream.range(0, objects)
                .mapToObj(i -> update(
                        "o" + i,
                        false,
                        Samples.field("data." + i, List.of(), Collections.nCopies(lines, letter.repeat(width)))));

        String markdown = format(Stream.concat(large, Stream.of(CLAIM))).markdown();

        assertThat(markdown.getBytes(UTF_8).length).isLessThan(65_536);
        assertThat(markdown)
                .contains("> [!CAUTION]\n> `PersistentVolumeClaim/data", "it holds data", "data.0\n+ ", "Shortened");
    }
}
