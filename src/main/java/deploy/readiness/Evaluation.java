package deploy.readiness;

import java.util.List;

/** A rule's result, and the informers and lookups that the next evaluation needs. */
public record Evaluation(Status status, List<Need> needs) {}
