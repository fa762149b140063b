package deploy.readiness;

/** One kind's readiness: a pure function of the snapshot. */
public interface ReadinessRule {
    Status evaluate(Snapshot snapshot);
}
