# Vertical Pod Autoscaler

# kubernetes/autoscaler, vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1/types.go: a recommendation needs
# history, and pods run without one.
- kind: VerticalPodAutoscaler
  exempt:
    - {when: condition=ConfigUnsupported, say: <seen>}
    - when: []
