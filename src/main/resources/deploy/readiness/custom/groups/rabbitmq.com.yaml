# RabbitMQ's cluster and messaging topology operators

# rabbitmq/cluster-operator, internal/status/status.go and internal/controller/rabbitmqcluster_controller.go: errors
# are retried. NoWarnings is advice.
- kind: RabbitmqCluster
  exempt:
    - {when: 'jsonpath={.metadata.labels.rabbitmq\.com/pauseReconciliation}=true', say: paused}
    - {when: 'jsonpath={.spec.replicas}=0', say: scaled to zero}
  cases:
    - {when: condition=ReconcileSuccess=False, then: waiting}
  ready: [condition=AllReplicasReady, condition=ClusterAvailable, condition=ReconcileSuccess]

# rabbitmq/messaging-topology-operator, internal/controller/topology_controller.go
- kind: [Binding, Exchange, Federation, OperatorPolicy, Permission, Policy, Queue, Shovel, TopicPermission, User, Vhost]
  ready: condition=Ready
