package deploy.report.format;

import deploy.report.Event;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Summary;
import deploy.report.Summary.ReleaseSummary;
import deploy.report.Summary.RevisionSummary;
import deploy.util.Lists;
import deploy.util.Text;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** The report that --junit writes: a test case for each release, which carries any error, and for each resource. */
public final class JunitReport {
    /** FAILURE and SKIPPED are also the names of their XML elements. */
    private enum Mark {
        PASS,
        FAILURE,
        SKIPPED
    }

    private record TestCase(String group, String name, Duration took, Mark mark, String message, String detail) {}

    private JunitReport() {}

    public static String of(Summary summary) {
        List<TestCase> cases = new ArrayList<>();
        for (ReleaseSummary release : summary.releases()) {
            cases.add(release(release));
            for (RevisionSummary attempt : release.attempts()) {
                int revision = attempt.started().revision();
                String group = release.title() + (revision == 0 ? "" : ".revision-" + revision);
                attempt.verdicts().values().forEach(verdict -> cases.add(resource(group, verdict, attempt)));
            }
        }
        try {
            return write(summary, cases);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Some viewers show only a failure's message, and others only its body. */
    private static TestCase release(ReleaseSummary release) {
        if (release.ending().outcome() == Event.Outcome.SKIPPED) {
            String why = "the run ended before it came to this release";
            return new TestCase(release.title(), "release", release.took(), Mark.SKIPPED, why, why);
        }
        String error = release.ending().error();
        String detail = (error + "\n" + release.ending().state()).strip();
        Mark mark = error.isEmpty() ? Mark.PASS : Mark.FAILURE;
        return new TestCase(release.title(), "release", release.took(), mark, error, detail);
    }

    private static TestCase resource(String group, ResourceVerdict verdict, RevisionSummary attempt) {
        Mark mark = switch (verdict.result()) {
            case READY, PASSED -> Mark.PASS;
            case FAILED, STALLED, TIMED_OUT -> Mark.FAILURE;
            case APPLIED, UNVERIFIED, PENDING -> Mark.SKIPPED;
        };
        String label = verdict.result() == Event.Result.UNVERIFIED ? "unverified: " : "";
        String message = verdict.cause().isEmpty() ? Event.word(verdict.result()) : label + verdict.cause();
        String evidence = String.join("\n", Lists.flatMap(attempt.diagnosesOf(verdict.id()), Console::block));
        String suite = attempt.isTest(verdict.id()) ? group + ".tests" : group;
        String detail = evidence.isEmpty() ? message : evidence;
        return new TestCase(suite, verdict.id().toString(), verdict.took(), mark, message, detail);
    }

    private static String write(Summary summary, List<TestCase> cases) throws XMLStreamException {
        StringWriter text = new StringWriter();
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        xml.writeStartDocument("UTF-8", "1.0");
        start(xml, "testsuite", summary.title(), summary.took());
        xml.writeAttribute("tests", String.valueOf(cases.size()));
        xml.writeAttribute("failures", count(cases, Mark.FAILURE));
        xml.writeAttribute("errors", "0");
        xml.writeAttribute("skipped", count(cases, Mark.SKIPPED));
        for (TestCase test : cases) {
            start(xml, "testcase", test.name(), test.took());
            xml.writeAttribute("classname", Text.oneLine(test.group()));
            if (test.mark() != Mark.PASS) {
                xml.writeStartElement(Event.word(test.mark()));
                xml.writeAttribute("message", Text.oneLine(test.message()));
                xml.writeCharacters(test.detail());
                xml.writeEndElement();
            }
            xml.writeEndElement();
        }
        String objectNotes = String.join("\n", Lists.flatMap(summary.releases(), ReleaseSummary::objectNotes));
        if (!objectNotes.isEmpty()) {
            xml.writeCharacters("\n");
            xml.writeStartElement("system-out");
            xml.writeCharacters(objectNotes);
            xml.writeEndElement();
        }
        xml.writeCharacters("\n");
        xml.writeEndDocument();
        xml.close();
        return text + "\n";
    }

    private static void start(XMLStreamWriter xml, String element, String name, Duration took)
            throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement(element);
        xml.writeAttribute("name", Text.oneLine(name));
        xml.writeAttribute("time", String.valueOf(took.toMillis() / 1000.0));
    }

    private static String count(List<TestCase> cases, Mark mark) {
        return String.valueOf(cases.stream().filter(test -> test.mark() == mark).count());
    }
}
