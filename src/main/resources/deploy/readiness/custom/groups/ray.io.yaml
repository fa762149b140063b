# KubeRay

# ray-project/kuberay, ray-operator/apis/ray/v1/raycluster_types.go and
# ray-operator/controllers/ray/utils/consistency.go: a new generation alone does not make the operator write a status,
# so a good one counts at any generation.
- kind: RayCluster
  exempt:
    - &suspended {when: 'jsonpath={.spec.suspend}=true', say: suspended}
    - when: &ready jsonpath={.status.state}=ready
    - when: [{not: 'jsonpath={.status.state}'}, condition=RayClusterProvisioned, condition=HeadPodReady]
  ready: *ready

# ray-operator/apis/ray/v1/rayservice_types.go
- kind: RayService
  exempt:
    - *suspended
    - {when: condition=UpgradeInProgress, then: waiting}
    - when: &running jsonpath={.status.serviceStatus}=Running
    - when: condition=Ready
  ready: *running

# ray-operator/apis/ray/v1/rayjob_types.go: a job that is tried again is Retrying.
- kind: RayJob
  exempt:
    - *suspended
    - when: {at: .status.jobDeploymentStatus, like: ^(Running|Waiting|Suspended)$}
      then: unverified
    - when: &complete jsonpath={.status.jobDeploymentStatus}=Complete
  cases:
    - when: {at: .status.jobDeploymentStatus, like: '^(Validation)?Failed$'}
      then: failed
  ready: *complete
