# OpenKruise

# openkruise/kruise-api, apps/v1alpha1/cloneset_types.go and apps/v1beta1/statefulset_types.go. A partition or OnDelete
# keeps old pods on purpose.
- kind: [CloneSet, StatefulSet]
  exempt:
    - {when: 'jsonpath={.spec.updateStrategy.paused}=true', say: paused}
    - &paused {when: 'jsonpath={.spec.updateStrategy.rollingUpdate.paused}=true', say: paused}
  cases:
    - when: ['jsonpath={.status.readyReplicas}', {at: .status.readyReplicas, below: .spec.replicas}]
      then: waiting
    - when: {at: .status.updatedReadyReplicas, below: .status.expectedUpdatedReplicas}
      then: waiting
    - when: [&reported 'jsonpath={.status.observedGeneration}', {at: .spec.updateStrategy.partition, like: '^[1-9]'}]
      say: its partition may keep old pods
    - &partitioned
      when: [*reported, {at: .spec.updateStrategy.rollingUpdate.partition, like: '^[1-9]'}]
      say: its partition may keep old pods
    - &onDelete
      when: [*reported, 'jsonpath={.spec.updateStrategy.type}=OnDelete']
      say: its pods are updated only when deleted
    - when: ['jsonpath={.status.updatedReplicas}', {at: .status.updatedReplicas, below: .status.replicas}]
      then: waiting
  ready: *reported

# apps/v1alpha1/daemonset_types.go
- kind: DaemonSet
  exempt: [*paused]
  cases:
    - when: {at: .status.numberReady, below: .status.desiredNumberScheduled}
      then: waiting
    - *partitioned
    - *onDelete
    - when: [*reported, 'jsonpath={.spec.updateStrategy.rollingUpdate.selector}']
      say: its selector may keep old pods
    - when: {at: .status.updatedNumberScheduled, below: .status.desiredNumberScheduled}
      then: waiting
  ready: *reported

# apps/v1alpha1/advancedcronjob_types.go: no readiness.
- kind: AdvancedCronJob
  exempt: [{when: []}]
