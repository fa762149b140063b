# Flink Kubernetes Operator

# apache/flink-kubernetes-operator, CommonStatus.java, ResourceLifecycleState.java and JobManagerDeploymentStatus.java
# in flink-kubernetes-operator-api. FAILED is also any error before the first deployment, which is tried again.
- kind: [FlinkDeployment, FlinkSessionJob]
  exempt:
    - {when: 'jsonpath={.spec.job.state}=suspended', say: suspended}
  cases:
    - {when: 'jsonpath={.status.lifecycleState}=ROLLED_BACK', then: failed}
    - when: {at: .status.lifecycleState, like: '^(?!STABLE$)'}
      then: waiting
    - when: {at: .status.jobStatus.state, like: ^(RUNNING|FINISHED)$}
    - when: ['jsonpath={.spec.job}', 'jsonpath={.status.jobStatus.state}']
      then: waiting
  ready: jsonpath={.status.jobManagerDeploymentStatus}=READY
