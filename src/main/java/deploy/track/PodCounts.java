package deploy.track;

import deploy.readiness.Status;

/**
 * How many of an object's pods are ready.
 *
 * @param desired zero for an object that has no such count
 * @param oldServing the ready pods of earlier revisions, which are shown so that 0/2 does not read as an outage
 */
record PodCounts(long ready, long desired, long oldServing) {
    static final PodCounts NONE = new PodCounts(0, 0, 0);

    static PodCounts of(Status.Pending pending) {
        return new PodCounts(pending.ready(), pending.desired(), 0);
    }

    boolean hasNoneReady() {
        return desired != 0 && ready == 0;
    }

    String describe() {
        return desired == 0 ? "" : ready + "/" + desired + (oldServing == 0 ? "" : " +" + oldServing + " old");
    }
}
