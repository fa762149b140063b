package deploy.plan;

import deploy.plan.delete.When;
import java.util.List;

/** What becomes of the objects that leave the release. */
record Deletions(List<Operation.Delete> deletes, List<Operation.Retain> retains, List<String> warnings) {
    List<Operation.Delete> at(When when) {
        return deletes.stream().filter(delete -> delete.when() == when).toList();
    }
}
