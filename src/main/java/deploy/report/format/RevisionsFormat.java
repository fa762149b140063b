package deploy.report.format;

import deploy.report.RevisionReport;
import deploy.util.GoDuration;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Text;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The output of {@code deploy revisions}, oldest first as in {@code helm history}. */
public record RevisionsFormat(List<RevisionReport> revisions) {
    public String text(Palette palette) {
        return Text.withoutRunnerCommands(
                String.join("\n", Lists.map(revisions, revision -> block(revision, palette))));
    }

    private static String block(RevisionReport revision, Palette palette) {
        String status = revision.status().equals("failed")
                ? palette.red("failed")
                : revision.status().equals("deployed") ? palette.green("deployed") : Text.oneLine(revision.status());
        String took = revision.took().isNegative() ? "" : ", took " + GoDuration.format(revision.took());
        return palette.bold("Revision " + revision.revision()) + ": " + status + "\n"
                + field("started", List.of(revision.startedAt() + took))
                + field(
                        "chart",
                        List.of(revision.chart()
                                + (revision.appVersion().isEmpty() ? "" : ", app " + revision.appVersion())))
                + field("images", revision.images())
                + field("user", List.of(revision.user()))
                + field("commit", List.of(revision.commit()))
                + field("CI run", List.of(revision.link()))
                + field("outcome", revision.description().lines().toList());
    }

    private static String field(String label, List<String> values) {
        StringBuilder lines = new StringBuilder();
        for (String value : Lists.filter(values, value -> !value.isEmpty())) {
            lines.append("  %-8s %s\n".formatted(lines.isEmpty() ? label : "", Text.oneLine(value)));
        }
        return lines.toString();
    }

    public String json() {
        ArrayNode list = Json.array();
        for (RevisionReport revision : revisions) {
            ObjectNode json =
                    list.addObject().put("revision", revision.revision()).put("status", revision.status());
            json.put("chart", revision.chart()).put("appVersion", revision.appVersion());
            revision.images().forEach(json.putArray("images")::add);
            json.put("user", revision.user()).put("commit", revision.commit()).put("ciRun", revision.link());
            json.put("startedAt", revision.startedAt());
            json.put(
                    "seconds",
                    revision.took().isNegative()
                            ? null
                            : Double.valueOf(revision.took().toMillis() / 1000.0));
            json.put("description", revision.description());
        }
        return list.toPrettyString() + "\n";
    }
}
