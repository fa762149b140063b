# Tekton Pipelines

# tektoncd/pipeline, pkg/apis/pipeline/v1/pipelinerun_types.go and pkg/apis/pipeline/v1/taskrun_types.go: a run is done
# once Succeeded is not Unknown.
- kind: [PipelineRun, TaskRun]
  exempt:
    - when: {at: .spec.status, like: Pending$}
      say: not to be started yet
  cases:
    - {when: condition=Succeeded=False, then: failed}
  ready: condition=Succeeded

# pkg/apis/pipeline/v1/pipeline_types.go and pkg/apis/pipeline/v1/task_types.go: no status.
- kind: [Pipeline, Task]
  exempt: [{when: []}]
