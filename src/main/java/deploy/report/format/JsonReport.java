package deploy.report.format;

import deploy.model.ObjectId;
import deploy.report.Event;
import deploy.report.Event.Diagnosis;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Summary;
import deploy.report.Summary.ReleaseSummary;
import deploy.report.Summary.RevisionSummary;
import deploy.util.Json;
import deploy.util.Text;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The JSON report that --report writes. */
public final class JsonReport {
    private JsonReport() {}

    public static String of(Summary summary) {
        ReleaseSummary main = summary.mainRelease();
        ObjectNode report = outcome(summary.ending(), main.started())
                .put("startedAt", summary.began().toString())
                .put("seconds", summary.took().toMillis() / 1000.0);
        summary.warnings().forEach(report.putArray("warnings")::add);
        describe(main, report);
        if (summary.releases().size() > 1) {
            for (ReleaseSummary release : summary.releases()) {
                ObjectNode entry = outcome(release.ending(), release.started())
                        .put("seconds", release.took().toMillis() / 1000.0);
                describe(release, entry);
                report.withArrayProperty("releases").add(entry);
            }
        }
        return report.toPrettyString() + "\n";
    }

    static ObjectNode identify(ObjectId id, ObjectNode into) {
        into.put("group", Text.oneLine(id.group())).put("kind", Text.oneLine(id.kind()));
        return into.put("namespace", Text.oneLine(id.namespace())).put("name", Text.oneLine(id.name()));
    }

    private static ObjectNode outcome(Event.Ending ending, Event.Started started) {
        ObjectNode outcome = Json.object().put("outcome", Event.word(ending.outcome()));
        outcome.put("release", started.release()).put("namespace", started.namespace());
        return outcome.put("error", ending.error()).put("state", ending.state());
    }

    private static void describe(ReleaseSummary release, ObjectNode into) {
        describe(release.attempts().get(0), into);
        release.attempts().stream().skip(1).forEach(rollback -> describe(rollback, into.putObject("rollback")));
    }

    private static void describe(RevisionSummary attempt, ObjectNode into) {
        int revision = attempt.started().revision();
        into.put("revision", revision == 0 ? null : Integer.valueOf(revision));
        ArrayNode deleted = into.putArray("deleted");
        attempt.all(Event.Deleted.class).forEach(each -> identify(each.id(), deleted.addObject()));
        ArrayNode kept = into.putArray("kept");
        for (Event.Kept each : attempt.all(Event.Kept.class)) {
            identify(each.id(), kept.addObject()).put("reason", each.reason());
        }
        ArrayNode restarted = into.putArray("restarted");
        for (Event.Restarted each : attempt.all(Event.Restarted.class)) {
            ArrayNode settings = identify(each.id(), restarted.addObject()).putArray("settings");
            each.settings().forEach(id -> identify(id, settings.addObject()));
        }
        ArrayNode unverified = into.putArray("unverified");
        UnverifiedResources.among(attempt.verdicts().values()).forEach(id -> identify(id, unverified.addObject()));
        ArrayNode resources = into.putArray("resources");
        for (ResourceVerdict verdict : attempt.verdicts().values()) {
            ObjectNode resource = identify(verdict.id(), resources.addObject());
            resource.put("verdict", Event.word(verdict.result())).put("cause", verdict.cause());
            resource.put("seconds", verdict.took().toMillis() / 1000.0);
            if (attempt.isTest(verdict.id())) {
                resource.put("test", true);
            }
            Event.Observed observed = attempt.observed().get(verdict.id());
            if (observed != null) {
                resource.put("observedSeconds", observed.period().toMillis() / 1000.0);
            }
            attempt.diagnosesOf(verdict.id())
                    .forEach(found -> resource.withArrayProperty("evidence").add(evidence(found)));
        }
    }

    private static ObjectNode evidence(Diagnosis diagnosis) {
        ObjectNode evidence = Json.object().put("cause", diagnosis.cause());
        evidence.put("container", diagnosis.container()).put("advice", diagnosis.advice());
        diagnosis.pods().forEach(evidence.putArray("pods")::add);
        diagnosis.log().forEach(evidence.putArray("log")::add);
        diagnosis.events().forEach(evidence.putArray("events")::add);
        diagnosis.changed().forEach(evidence.putArray("changed")::add);
        diagnosis.notes().forEach(evidence.putArray("notes")::add);
        return evidence;
    }
}
