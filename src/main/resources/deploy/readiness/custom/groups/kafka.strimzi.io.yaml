# Strimzi

# operator-common/.../model/StatusUtils.java: trouble is NotReady=True, and is retried. Even InvalidResourceException
# can mean a Secret that is not there yet.
- kind: [Kafka, KafkaConnect, KafkaMirrorMaker2, KafkaBridge]
  exempt:
    - &strimziPaused
      when: 'jsonpath={.metadata.annotations.strimzi\.io/pause-reconciliation}=true'
      say: paused

# topic-operator/.../BatchingTopicController.java. The operators of these kinds are optional parts of a cluster.
- kind: [KafkaTopic, KafkaUser, KafkaConnector]
  exempt: [*strimziPaused]
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - {when: condition=Unmanaged, say: unmanaged}

# api/.../rebalance/KafkaRebalanceState.java: the state is the condition's type.
- kind: KafkaRebalance
  exempt:
    - *strimziPaused
    - when: 'jsonpath={.metadata.annotations.strimzi\.io/rebalance-template}=true'
  cases:
    - {when: condition=ProposalReady, say: its proposal awaits approval}
    - {when: condition=Stopped, say: stopped}
    - {when: condition=PendingProposal, then: waiting}
    - {when: condition=Rebalancing, then: waiting}
