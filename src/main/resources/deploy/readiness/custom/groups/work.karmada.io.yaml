# Karmada

# karmada-io/api, work/v1alpha2/binding_types.go: each member cluster has an entry. A health of Unknown is no verdict.
- kind: [ResourceBinding, ClusterResourceBinding]
  silentUnless: ['jsonpath={.status.conditions[0]}', 'jsonpath={.status.aggregatedStatus[0]}']
  cases:
    - {when: condition=Scheduled=False, then: waiting}
    - {when: 'jsonpath={.status.aggregatedStatus[*].health}=Unhealthy', then: waiting}
    - when: [condition=FullyApplied, 'jsonpath={.status.aggregatedStatus[*].health}=Unknown']
      then: unverified
  ready: condition=FullyApplied
