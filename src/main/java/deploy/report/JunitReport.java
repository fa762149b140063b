package deploy.report;

import deploy.report.Event.Result;
import deploy.report.Event.Verdict;
import deploy.report.Summary.Attempt;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** One test case for the run, which carries any error, and one for each resource. */
public final class JunitReport {
    /** @param element failure, skipped, or empty for a pass */
    private record Case(String group, String name, Duration took, String element, String message, String detail) {}

    private JunitReport() {}

    public static String of(Summary summary) {
        String release = summary.started().release();
        String error = summary.ending().error();
        List<Case> cases = new ArrayList<>();
        String state = summary.ending().state();
        cases.add(new Case(release, "release", summary.took(), error.isEmpty() ? "" : "failure", error, state));
        for (Attempt attempt : summary.attempts()) {
            String group = release + ".revision-" + attempt.started().revision();
            attempt.verdicts().values().forEach(verdict -> cases.add(testCase(group, verdict, attempt)));
        }
        try {
            return write("deploy " + release, summary.took(), cases);
        } catch (XMLStreamException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Case testCase(String group, Verdict verdict, Attempt attempt) {
        String element = verdict.result().isFailure() ? "failure" : verdict.result() == Result.READY ? "" : "skipped";
        String detail = attempt.diagnosesOf(verdict.id()).stream()
                .flatMap(diagnosis -> Console.block(diagnosis, Palette.PLAIN).stream())
                .collect(Collectors.joining("\n"));
        String message = verdict.cause().isEmpty() ? Event.word(verdict.result()) : verdict.cause();
        return new Case(group, verdict.id().toString(), verdict.took(), element, message, detail);
    }

    private static String write(String suite, Duration took, List<Case> cases) throws XMLStreamException {
        StringWriter text = new StringWriter();
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
        xml.writeStartDocument("UTF-8", "1.0");
        start(xml, "testsuite", suite, took);
        xml.writeAttribute("tests", String.valueOf(cases.size()));
        xml.writeAttribute("failures", count(cases, "failure"));
        xml.writeAttribute("skipped", count(cases, "skipped"));
        for (Case test : cases) {
            start(xml, "testcase", test.name(), test.took());
            xml.writeAttribute("classname", Text.printable(test.group()));
            if (!test.element().isEmpty()) {
                xml.writeStartElement(test.element());
                xml.writeAttribute("message", test.message());
                xml.writeCharacters(test.detail());
                xml.writeEndElement();
            }
            xml.writeEndElement();
        }
        xml.writeEndDocument();
        xml.close();
        return text + "\n";
    }

    private static void start(XMLStreamWriter xml, String element, String name, Duration took)
            throws XMLStreamException {
        xml.writeCharacters("\n");
        xml.writeStartElement(element);
        xml.writeAttribute("name", Text.printable(name));
        xml.writeAttribute("time", String.valueOf(took.toMillis() / 1000.0));
    }

    private static String count(List<Case> cases, String element) {
        return String.valueOf(
                cases.stream().filter(test -> test.element().equals(element)).count());
    }
}
