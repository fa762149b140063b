package deploy.cli;

import deploy.model.ObjectId;
import deploy.release.Hook;
import deploy.release.Release;
import deploy.report.format.Palette;
import deploy.util.Json;
import deploy.util.Lists;
import deploy.util.Text;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** What Helm prints on stdout, which scripts read. */
final class HelmText {
    static final String ROLLED_BACK = "Rollback was a success! Happy Helming!\n";

    private HelmText() {}

    static String installing(String name) {
        return "Release \"" + name + "\" does not exist. Installing it now.\n";
    }

    static String upgraded(String name) {
        return "Release \"" + name + "\" has been upgraded. Happy Helming!\n";
    }

    static String unchanged(String name) {
        return "Release \"" + name + "\" is unchanged.\n";
    }

    static String status(Release release, int helmMajor, String notes, Palette palette, ZoneId zone) {
        Palette colours = helmMajor == 3 ? Palette.PLAIN : palette;
        Instant deployed = Json.time(release.json(), "/info/last_deployed").orElseThrow();
        return "NAME: " + release.name() + "\n"
                + "LAST DEPLOYED: "
                + time(deployed, zone) + "\n"
                + "NAMESPACE: " + colours.cyan(release.namespace()) + "\n"
                + "STATUS: " + colours.green(release.status().word()) + "\n"
                + "REVISION: " + release.revision() + "\n"
                + (helmMajor == 3 ? "" : "DESCRIPTION: " + release.info("description") + "\n")
                + tests(release, zone)
                + (notes.isEmpty() ? "" : "NOTES:\n" + notes.strip() + "\n");
    }

    /** Only the tests that have run are listed. */
    private static String tests(Release release, ZoneId zone) {
        List<Hook> tests = Lists.filter(release.hooks(), hook -> hook.runsOn("test"));
        StringBuilder text = new StringBuilder(tests.isEmpty() ? "TEST SUITE: None\n" : "");
        for (Hook test : tests) {
            Json.time(test.json(), "/last_run/started_at").ifPresent(started -> {
                Instant completed =
                        Json.time(test.json(), "/last_run/completed_at").orElse(started);
                text.append("TEST SUITE:     " + Text.oneLine(test.name()) + "\n"
                        + "Last Started:   " + time(started, zone) + "\n"
                        + "Last Completed: " + time(completed, zone) + "\n"
                        + "Phase:          " + Json.text(test.json(), "/last_run/phase") + "\n");
            });
        }
        return text.toString();
    }

    static String time(Instant time, ZoneId zone) {
        return DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss yyyy", Locale.US)
                .format(time.atZone(zone));
    }

    static String uninstalled(String name, List<ObjectId> kept) {
        String list = String.join("", Lists.map(kept, id -> "[" + id.kind() + "] " + id.name() + "\n"));
        return (kept.isEmpty() ? "" : "These resources were kept due to the resource policy:\n" + list + "\n")
                + "release \"" + name + "\" uninstalled\n";
    }
}
