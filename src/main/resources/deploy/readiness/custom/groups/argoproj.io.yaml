# Argo Rollouts

# pkg/apis/rollouts/v1alpha1/analysis_types.go: no status.
- kind: [AnalysisTemplate, ClusterAnalysisTemplate]
  exempt: [{when: []}]

# The same file: "Running" is not done, and Error and Inconclusive are final.
- kind: AnalysisRun
  cases:
    - when: {at: .status.phase, like: ^(Failed|Error|Inconclusive)$}
      then: failed
  ready: jsonpath={.status.phase}=Successful
