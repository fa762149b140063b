# KServe

# kserve/kserve, pkg/apis/serving/v1beta1/inference_service_status.go and pkg/constants/constants.go: the last model
# keeps Ready true while a new one does not load.
- kind: InferenceService
  exempt:
    - {when: 'jsonpath={.metadata.annotations.serving\.kserve\.io/stop}=true', say: stopped}
  cases:
    - {when: condition=Stopped, say: stopped}
    - when: {at: .status.modelStatus.transitionStatus, like: ^(BlockedByFailedLoad|InvalidSpec)$}
      then: waiting
  ready: condition=Ready
