# Flagger

# fluxcd/flagger, pkg/apis/flagger/v1beta1/status.go and pkg/canary/status.go. The phase is about the target's spec,
# not the Canary's, and Failed stays until another analysis starts. Going back to the promoted spec starts none
# (pkg/canary/spec.go).
- kind: Canary
  exempt:
    - {when: 'jsonpath={.spec.suspend}=true', say: suspended}
  silentUnless: {at: .status.phase, like: .}
  cases:
    - when: {at: .status.phase, like: '^Waiting(Promotion)?$'}
      say: awaits approval
    - {when: condition=Promoted=False, then: rejected}
  ready: {at: .status.phase, like: ^(Initialized|Succeeded)$}
