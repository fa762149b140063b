# Flagger

# fluxcd/flagger, pkg/apis/flagger/v1beta1/status.go and pkg/canary/status.go. The phase is about the target's spec,
# not the Canary's, so Failed may be about the revision that this release replaces, until Flagger's next round.
- kind: Canary
  exempt:
    - {when: 'jsonpath={.spec.suspend}=true', say: suspended}
  silentUnless: {at: .status.phase, like: .}
  cases:
    - when: {at: .status.phase, like: '^Waiting(Promotion)?$'}
      say: awaits approval
    - {when: condition=Promoted=False, then: waiting}
  ready: {at: .status.phase, like: ^(Initialized|Succeeded)$}
