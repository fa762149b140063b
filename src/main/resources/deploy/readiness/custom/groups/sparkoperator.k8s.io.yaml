# Spark Operator

# kubeflow/spark-operator, api/v1beta2/sparkapplication_types.go: FAILED comes after the last retry. A streaming job
# runs for good. The operator watches only the namespaces that it is given.
- kind: SparkApplication
  exempt:
    - &suspended {when: 'jsonpath={.spec.suspend}=true', say: suspended}
  silentUnless: jsonpath={.status.applicationState.state}
  cases:
    - {when: 'jsonpath={.status.applicationState.state}=FAILED', then: failed}
    - {when: 'jsonpath={.status.applicationState.state}=RUNNING', say: still running}
  ready: jsonpath={.status.applicationState.state}=COMPLETED

# api/v1beta2/scheduledsparkapplication_types.go
- kind: ScheduledSparkApplication
  exempt: [*suspended]
  silentUnless: jsonpath={.status.scheduleState}
  ready: jsonpath={.status.scheduleState}=Scheduled
