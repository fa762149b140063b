package deploy.readiness;

/** Why an object is not ready. Where Kubernetes has a reason for it, the name is the same. */
public enum Reason {
    // Any object
    CACHE_NOT_SYNCED,
    GENERATION_NOT_OBSERVED,
    DELETED,

    // Workloads
    PROGRESSING,
    PROGRESS_DEADLINE_EXCEEDED,
    POD_TEMPLATE_REPLACED,
    REPLICA_SET_CREATE_ERROR,
    FAILED_CREATE,
    EXCEEDED_QUOTA,
    OLD_POD_NOT_READY,
    JOB_SUSPENDED,
    JOB_FAILED,

    // Pods
    UNSCHEDULABLE,
    FAILED_MOUNT,
    CONTAINER_CREATING,
    CONTAINERS_NOT_READY,
    /** A container without a probe has not yet run for {@code --stable-for}. */
    NOT_STABLE_YET,
    /** A Job, a hook or an init container has not finished. */
    RUNNING,
    POD_FAILED,
    /** The work is done, but a sidecar keeps the pod from ending. */
    SIDECAR_RUNNING,

    // Containers
    INVALID_IMAGE_NAME,
    ERR_IMAGE_NEVER_PULL,
    ERR_IMAGE_PULL,
    IMAGE_INSPECT_ERROR,
    CREATE_CONTAINER_CONFIG_ERROR,
    CREATE_CONTAINER_ERROR,
    START_ERROR,
    CONTAINER_EXITED,
    OOM_KILLED,
    /** A probe is failing, or has had the container killed. */
    UNHEALTHY,

    // Progressive delivery
    INVALID_SPEC,
    ABORTED,
    DEGRADED,
    /** A rollback is held up by an update's steps, pauses or analyses until the workload is promoted in full. */
    PROMOTION_NEEDED,

    // Other built-in kinds
    PVC_PENDING,
    PVC_LOST,
    STORAGE_CLASS_NOT_FOUND,
    LOAD_BALANCER_PENDING,
    NAMESPACE_TERMINATING,
    NAMES_NOT_ACCEPTED,
    NOT_ESTABLISHED,
    API_SERVICE_UNAVAILABLE,

    // Custom resources, and objects with a rule in the policy file
    RECONCILING,
    STALLED
}
