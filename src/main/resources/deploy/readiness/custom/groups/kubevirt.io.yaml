# KubeVirt

# kubevirt/api, core/v1/types.go: only the strategy Always restarts a machine that was shut down.
- kind: VirtualMachine
  exempt:
    - {when: 'jsonpath={.spec.running}=false', say: stopped}
    - {when: 'jsonpath={.spec.runStrategy}=Halted', say: stopped}
  cases:
    - when:
        - {at: .spec.runStrategy, like: ^(Manual|Once|RerunOnFailure)$}
        - jsonpath={.status.printableStatus}=Stopped
      say: stopped
    - when: {at: .status.printableStatus, like: ^(Paused|WaitingForReceiver)$}
      say: <seen>
    - when: {at: .status.printableStatus, like: Err|BackOff}
      then: waiting
  ready: condition=Ready

# The same file: an instance runs once.
- kind: VirtualMachineInstance
  cases:
    - {when: 'jsonpath={.status.phase}=Failed', then: failed}
    - {when: 'jsonpath={.status.phase}=Succeeded', say: stopped}
    - {when: condition=Paused, say: paused}
  ready: condition=Ready
