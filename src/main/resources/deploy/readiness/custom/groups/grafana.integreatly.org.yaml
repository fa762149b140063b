# Grafana Operator

# grafana/grafana-operator, controllers/grafana_controller.go: a failed stage is retried.
- kind: Grafana
  exempt:
    - &suspended {when: 'jsonpath={.spec.suspend}=true', say: suspended}
  silentUnless: jsonpath={.status.stageStatus}
  ready: ['jsonpath={.status.stageStatus}=success', 'jsonpath={.status.stage}=complete']

# controllers/controller_shared.go and controllers/dashboard_controller.go: each kind has its own ...Synchronized.
# Charts ship dashboards to clusters that have no Grafana for them.
- kind: "*"
  exempt: [*suspended]
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - {when: condition=InvalidSpec, then: waiting}
    - {when: condition=NoMatchingFolder, then: waiting}
    - {when: condition=NoMatchingInstance, then: unverified}
    - when: {at: '.status.conditions[?(@.status=="False")].type', like: Synchronized$}
      then: waiting
    - when: {at: '.status.conditions[?(@.status=="True")].type', like: Synchronized$}
