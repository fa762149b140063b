# Kueue

# kubernetes-sigs/kueue, apis/kueue/v1beta2/clusterqueue_types.go and apis/kueue/v1beta2/localqueue_types.go
- kind: [ClusterQueue, LocalQueue]
  exempt:
    - when: {at: .spec.stopPolicy, like: ^Hold}
      say: stopped
  cases:
    - when: [{at: .kind, like: LocalQueue}, condition=Active=False]
      say: its ClusterQueue takes no work; <seen>
  ready: condition=Active
