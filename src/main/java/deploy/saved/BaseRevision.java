package deploy.saved;

import deploy.release.History;
import deploy.release.Revision;
import deploy.util.DeployException;
import deploy.util.Json;
import deploy.util.Lists;
import tools.jackson.databind.JsonNode;

/**
 * The history on which a plan was made.
 *
 * @param latest the number of the latest revision; 0 for none
 * @param uid that of its record, which tells it from the same number after a reinstall
 * @param lastGood the number of the last good revision; 0 for none
 */
public record BaseRevision(int latest, String uid, int lastGood) {
    public static BaseRevision of(History history) {
        return new BaseRevision(
                history.nextNumber() - 1,
                history.latest().map(latest -> latest.metadata().uid()).orElse(""),
                history.lastGood().map(Revision::number).orElse(0));
    }

    public boolean isIn(History history) {
        return Lists.any(
                history.revisions(), revision -> revision.metadata().uid().equals(uid));
    }

    public void requireUnchanged(History history) {
        if (equals(of(history))) {
            return;
        }
        String made = latest == 0 ? "as a first install" : "on revision " + latest;
        String now = history.latest()
                .map(found -> found.number() > latest
                        ? "the release has a newer revision: revision " + found.number() + " is "
                                + found.status().word()
                        : "the release has changed since: its latest is now revision " + found.number() + ", which is "
                                + found.status().word())
                .orElse("the release has been uninstalled since");
        throw new DeployException("the plan is out of date. It was made " + made + ", and " + now
                + ". Nothing was changed; make a new plan");
    }

    JsonNode json() {
        return Json.object().put("latest", latest).put("uid", uid).put("lastGood", lastGood);
    }

    static BaseRevision of(JsonNode json) {
        return new BaseRevision((int) Json.number(json, "/latest", 0), Json.text(json, "/uid"), (int)
                Json.number(json, "/lastGood", 0));
    }
}
