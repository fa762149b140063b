# Jaeger Operator

# jaegertracing/jaeger-operator, pkg/controller/jaeger/jaeger_controller.go: the phase Failed is retried.
- kind: Jaeger
  silentUnless: {at: .status.phase, like: .}
  ready: jsonpath={.status.phase}=Running
