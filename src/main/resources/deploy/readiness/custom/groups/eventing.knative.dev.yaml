# Knative Eventing

# knative/eventing, pkg/apis/eventing/v1/broker_lifecycle.go and pkg/apis/eventing/v1/trigger_lifecycle.go. Only the
# controller of a broker's class reports.
- kind: [Broker, Trigger]
  silentUnless: jsonpath={.status.conditions[0]}
  ready: condition=Ready
