# Grafana Operator

# grafana/grafana-operator, controllers/grafana_controller.go: a failed stage is retried. Only the condition
# GrafanaReady names a generation, and older operators do not write it.
- kind: Grafana
  exempt:
    - &suspended {when: 'jsonpath={.spec.suspend}=true', say: suspended}
  silentUnless: jsonpath={.status.stageStatus}
  cases:
    - when:
        - &success jsonpath={.status.stageStatus}=success
        - &complete jsonpath={.status.stage}=complete
        - {not: 'jsonpath={.status.conditions[?(@.type=="GrafanaReady")].type}'}
  ready: [*success, *complete, condition=GrafanaReady]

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
