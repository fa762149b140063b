# Kubeflow Trainer

# kubeflow/training-operator, pkg/apis/trainer/v1alpha1/trainjob_types.go: training outlasts any release.
- kind: TrainJob
  cases:
    - {when: condition=Failed, then: failed}
    - when: condition=Complete
    - {when: condition=Suspended, say: suspended}
    - {when: [], then: unverified, say: not finished}
