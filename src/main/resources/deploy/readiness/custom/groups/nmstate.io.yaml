# Kubernetes NMState

# nmstate/kubernetes-nmstate, api/shared/nodenetworkconfigurationpolicy_types.go
- kind: NodeNetworkConfigurationPolicy
  cases:
    - when: 'jsonpath={.status.conditions[*].reason}=NoMatchingNode'
      then: unverified
      say: no node matches it
    - {when: condition=Degraded, then: waiting}
    - {when: condition=Progressing, then: waiting}
  ready: condition=Available
