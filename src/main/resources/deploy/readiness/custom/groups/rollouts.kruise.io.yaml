# Kruise Rollouts

# openkruise/rollouts, api/v1beta1/rollout_types.go: a step's pause with no duration lasts until a person approves.
- kind: Rollout
  exempt:
    - {when: 'jsonpath={.spec.disabled}=true', say: disabled}
    - {when: 'jsonpath={.spec.strategy.paused}=true', say: paused}
  cases:
    - when:
        - jsonpath={.status.canaryStatus.currentStepState}=StepPaused
        - not: jsonpath={.spec.strategy.canary.steps[*].pause.duration}
      say: paused at a step
    - when:
        - jsonpath={.status.blueGreenStatus.currentStepState}=StepPaused
        - not: jsonpath={.spec.strategy.blueGreen.steps[*].pause.duration}
      say: paused at a step
  ready: jsonpath={.status.phase}=Healthy
