package deploy.report.format;

import deploy.model.ObjectId;
import deploy.report.Event.ResourceVerdict;
import deploy.report.Event.Result;
import deploy.util.Lists;
import deploy.util.Text;
import deploy.util.Words;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The resources that passed although nothing showed that they work. */
final class UnverifiedResources {
    private UnverifiedResources() {}

    static List<ObjectId> among(Collection<ResourceVerdict> verdicts) {
        return Lists.map(Lists.filter(verdicts, each -> each.result() == Result.UNVERIFIED), ResourceVerdict::id);
    }

    static Optional<String> sentence(Collection<ResourceVerdict> verdicts) {
        List<ObjectId> ids = among(verdicts);
        String rest = " passed with no sign that " + (ids.size() == 1 ? "it works." : "they work.");
        return ids.isEmpty() ? Optional.empty() : Optional.of(Text.oneLine("Unverified: " + Words.some(ids) + rest));
    }
}
