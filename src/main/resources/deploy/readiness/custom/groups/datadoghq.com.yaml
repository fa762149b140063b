# Datadog Operator

# DataDog/datadog-operator, api/datadoghq/v1alpha1/datadogmonitor_types.go: its controller is optional, and
# monitorState is about what is monitored.
- kind: DatadogMonitor
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - {when: condition=Error, then: waiting}
  ready: condition=Active

# api/datadoghq/v1alpha1/datadogmetric_types.go: a query has no data until the new pods send some.
- kind: DatadogMetric
  exempt:
    - {when: condition=Error, say: no value yet; <seen>}
    - when: []

# internal/controller/datadogagent/common/const.go and pkg/condition/condition.go
- kind: DatadogAgent
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - {when: condition=DatadogAgentReconcileError, then: waiting}
    - when: {at: .status.clusterAgent.state, like: ^(Progressing|Updating|Failed)$}
      then: waiting
    - when: []
