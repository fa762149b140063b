# Cluster API: the rest follow the conventions.

# kubernetes-sigs/cluster-api, api/core/v1beta2/cluster_phase_types.go. Before v1beta2, Available is Ready.
- kind: Cluster
  exempt:
    - &paused {when: 'jsonpath={.spec.paused}=true', say: paused}
  cases:
    - when: {at: .status.phase, like: ^(Pending|Provisioning)$}
      then: waiting

# api/core/v1beta2/machinedeployment_types.go: the phase stays Running while machines
# are replaced. Before v1beta2, upToDateReplicas is updatedReplicas.
- kind: MachineDeployment
  exempt: [*paused]
  cases:
    - {when: condition=Paused, say: paused}
    - when: {at: .status.readyReplicas, below: .spec.replicas}
      then: waiting
    - when: ['jsonpath={.status.upToDateReplicas}', {at: .status.upToDateReplicas, below: .status.replicas}]
      then: waiting
    - when: ['jsonpath={.status.updatedReplicas}', {at: .status.updatedReplicas, below: .status.replicas}]
      then: waiting
  ready: jsonpath={.status.phase}=Running
