package deploy.readiness;

import java.util.List;

/** A rule's result, with what the tracker must provide to keep it current or make it more precise. */
public record Evaluation(Status status, List<Need> needs) {}
