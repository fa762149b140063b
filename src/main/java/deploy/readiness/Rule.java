package deploy.readiness;

/** One kind's readiness: a pure function of the snapshot. */
interface Rule {
    Status judge(Snapshot snapshot);
}
