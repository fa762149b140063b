# AWS Controllers for Kubernetes

# aws-controllers-k8s/runtime, apis/core/v1alpha1/conditions.go: Terminal lasts until the spec changes.
- kind: "*"
  cases:
    - {when: condition=ACK.Terminal, then: failed}
    - {when: condition=ACK.Recoverable, then: waiting}
  ready: condition=ACK.ResourceSynced
