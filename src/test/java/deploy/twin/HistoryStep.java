package deploy.twin;

import java.util.List;
import java.util.Optional;

/** One step of a history. It is taken in both namespaces. */
sealed interface HistoryStep {
    enum Program {
        DEPLOY,
        HELM3,
        HELM4
    }

    /** Who edits objects behind the release's back. The value that they write names them. */
    enum Editor {
        PERSON("kubectl-edit", "by-person"),
        CONTROLLER("some-controller", "by-controller");

        final String fieldManager;
        final String word;

        Editor(String fieldManager, String word) {
            this.fieldManager = fieldManager;
            this.word = word;
        }
    }

    /** @param program runs it in deploy's namespace. The twin gets the same Helm, or Helm 3 in deploy's place. */
    record CommandStep(Program program, String verb, List<String> flags, Optional<TwinChart> chart)
            implements HistoryStep {
        @Override
        public String toString() {
            return program + " " + verb + " " + String.join(" ", flags)
                    + chart.map(it -> " " + it).orElse("");
        }
    }

    record Edit(Editor editor, ChartField field, boolean removes) implements HistoryStep {}

    /** A person creates an object that a chart may then adopt, with or without Helm's ownership metadata. */
    record Create(String object, boolean markedAsOwned) implements HistoryStep {}

    record Delete(String object) implements HistoryStep {}
}
