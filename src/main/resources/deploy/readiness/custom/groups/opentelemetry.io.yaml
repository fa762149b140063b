# OpenTelemetry Operator

# open-telemetry/opentelemetry-operator, internal/status/collector/collector.go: statusReplicas is READY/ALL, and a
# sidecar has none. Older operators write no conditions.
- kind: OpenTelemetryCollector
  exempt:
    - when: jsonpath={.spec.mode}=sidecar
    - {when: 'jsonpath={.spec.managementState}=unmanaged', say: unmanaged}
    - {when: 'jsonpath={.spec.replicas}=0', say: scaled to zero}
  silentUnless: ['jsonpath={.status.scale.statusReplicas}', condition=Ready=False]
  cases:
    - {when: condition=Ready=False, then: waiting}
    - when: ['jsonpath={.spec.mode}=daemonset', 'jsonpath={.status.scale.statusReplicas}=0/0']
      then: unverified
      say: no node runs it
  ready: {at: .status.scale.statusReplicas, like: '^([1-9]\d*)/\1$'}

# apis/v1alpha1/instrumentation_types.go: settings for a webhook.
- kind: Instrumentation
  exempt: [{when: []}]
