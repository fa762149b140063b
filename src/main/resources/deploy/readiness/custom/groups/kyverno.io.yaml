# Kyverno

# kyverno/kyverno, api/kyverno/v1/policy_status.go: the condition has replaced the field `ready`.
- kind: [Policy, ClusterPolicy]
  silentUnless: ['jsonpath={.status.conditions[0]}', 'jsonpath={.status.ready}']
  cases:
    - {when: condition=Ready=False, then: waiting}
    - when: jsonpath={.status.ready}=true
  ready: condition=Ready
