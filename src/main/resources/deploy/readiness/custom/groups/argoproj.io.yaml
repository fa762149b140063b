# Argo Rollouts, CD, Workflows and Events

# argoproj/argo-rollouts, pkg/apis/rollouts/v1alpha1/analysis_types.go: no status.
- kind: [AnalysisTemplate, ClusterAnalysisTemplate]
  exempt: [{when: []}]

# The same file: "Running" is not done, and Error and Inconclusive are final.
- kind: AnalysisRun
  cases:
    - when: {at: .status.phase, like: ^(Failed|Error|Inconclusive)$}
      then: failed
  ready: jsonpath={.status.phase}=Successful

# argoproj/argo-rollouts, pkg/apis/rollouts/v1alpha1/experiment_types.go: Running means that its pods are available.
# It is awaited further only for an analysis that comes to an end.
- kind: Experiment
  cases:
    - when: {at: .status.phase, like: ^(Failed|Error|Inconclusive)$}
      then: failed
    - when: ['jsonpath={.spec.analyses[*].requiredForCompletion}=true', &running 'jsonpath={.status.phase}=Running']
      then: waiting
    - when: ['jsonpath={.spec.analyses[0]}', 'jsonpath={.spec.duration}', *running]
      then: waiting
    - {when: *running, say: still running}
  ready: jsonpath={.status.phase}=Successful

# argoproj/argo-cd, pkg/apis/application/v1alpha1/applicationset_types.go. Only some namespaces are watched, and a
# progressive sync can wait for a person.
- kind: ApplicationSet
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - {when: condition=ErrorOccurred, then: waiting}
    - {when: condition=RolloutProgressing, then: unverified}
  ready: condition=ResourcesUpToDate

# argoproj/argo-workflows, pkg/apis/workflow/v1alpha1/workflow_phase.go: Error is final too. Like a Job, a workflow
# is not awaited.
- kind: Workflow
  silentUnless: jsonpath={.status.phase}
  cases:
    - when: {at: .status.phase, like: ^(Failed|Error)$}
      then: failed
    - when: jsonpath={.status.phase}=Succeeded
    - {when: [], then: unverified, say: not finished}

# workflow/cron/operator.go: an error may stay until the next scheduled run.
- kind: CronWorkflow
  exempt:
    - {when: condition=SpecError, then: unverified}
    - {when: condition=SubmissionError, then: unverified}
    - when: []

# argoproj/argo-events, pkg/apis/events/v1alpha1/eventbus_types.go, pkg/apis/events/v1alpha1/eventsource_types.go and
# pkg/apis/events/v1alpha1/sensor_types.go: every condition is a step that must succeed.
- kind: [EventBus, EventSource, Sensor]
  silentUnless: jsonpath={.status.conditions[0]}
  ready: jsonpath={.status.conditions[*].status}=True
