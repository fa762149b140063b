package deploy.fake;

/** What becomes of a pod. Its image's name decides, unless {@link FakeCluster#setOutcome} says otherwise. */
public enum PodOutcome {
    /** The pod is ready at once, or completes if it runs only once. */
    HEALTHY,
    /** An image with "broken" in its name. The pod cannot start, or exits with 1 if it runs only once. */
    BROKEN,
    /** An image with "slow" in its name. The pod runs, and neither becomes ready nor ends. */
    SLOW,
    /** An image with "crowded" in its name. No node has the CPU for the pod. */
    CROWDED;

    static PodOutcome ofImage(String image) {
        if (image.contains("crowded")) {
            return CROWDED;
        }
        return image.contains("broken") ? BROKEN : image.contains("slow") ? SLOW : HEALTHY;
    }
}
