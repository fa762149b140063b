# NVIDIA GPU Operator

# NVIDIA/gpu-operator, api/nvidia/v1/clusterpolicy_types.go: a second policy is ignored.
- kind: ClusterPolicy
  silentUnless: jsonpath={.status.state}
  cases:
    - when: {at: .status.state, like: ^(ignored|disabled)$}
      then: unverified
  ready: jsonpath={.status.state}=ready
