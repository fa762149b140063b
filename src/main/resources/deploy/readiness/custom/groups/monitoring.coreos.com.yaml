# Prometheus Operator

# pkg/apis/monitoring/v1/types.go: Available stays True while a new spec cannot be reconciled, and is Degraded during
# a rollout. An operator may be set to watch other namespaces only.
- kind: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  exempt:
    - {when: 'jsonpath={.spec.paused}=true', say: paused}
    - {when: 'jsonpath={.spec.replicas}=0', say: scaled to zero}
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - {when: condition=Reconciled=False, then: waiting}
  ready: condition=Available

# Documentation/platform/operator.md: these get a status only behind a feature gate, and other tools read them too.
- kind: [ServiceMonitor, PodMonitor, Probe, PrometheusRule, ScrapeConfig, AlertmanagerConfig]
  exempt:
    - when: 'jsonpath={.status.bindings[*].conditions[?(@.type=="Accepted")].status}=False'
      say: rejected by the operator; <seen>
    - when: []
