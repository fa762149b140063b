# OpenShift

# openshift/openshift-controller-manager, pkg/apps/deploymentconfig/deploymentconfig_controller.go: Available needs a
# pod, even at zero replicas. Progressing=False can still be about the last rollout when the generation is already
# observed. Version 0 has never been rolled out, and waits for a trigger. unavailableReplicas counts what its
# replication controllers ask for and lack.
- kind: DeploymentConfig
  exempt:
    - {when: 'jsonpath={.spec.paused}=true', say: paused}
    - {when: 'jsonpath={.spec.replicas}=0', say: scaled to zero}
    - {when: 'jsonpath={.spec.test}=true', say: scaled to zero after each test}
  cases:
    - when: jsonpath={.status.latestVersion}=0
      then: unverified
      say: no trigger has started a rollout
    - {when: condition=Progressing=False, then: waiting}
    - when:
        - &rolledOut 'jsonpath={.status.conditions[?(@.type=="Progressing")].reason}=NewReplicationControllerAvailable'
        - jsonpath={.status.replicas}=0
        - jsonpath={.status.unavailableReplicas}=0
      then: unverified
      say: its replication controller asks for no pod
  ready: [condition=Available, *rolledOut]
