package deploy.track.kinds;

/** One kind's readiness: a pure function of the snapshot. */
interface Rule {
    Status judge(Snapshot snapshot);
}
