# Each step lays its fields over the object, whose generation is 2. `reads` is the kind of reading, then part of its text.
# A condition is written TYPE=STATUS, then optionally @GENERATION, a reason and a message.
- object: example.com/v1 Widget
  steps:
    - {reads: Unknown no status}
    - {reads: Unknown does not say, status: {endpoint: here}}
    - {reads: Unknown does not say, status: {phase: Marinating}}
    - {reads: Unknown does not say, status: {conditions: {Ready: true}, state: {}}}
    - {reads: Ready, status: {conditions: [Ready=True]}}
    - {reads: Ready, status: {observedGeneration: "2", conditions: [ready=true]}}
    - {reads: Ready, status: {observedGeneration: 6cf9d8b7, conditions: [Ready=True]}}
    - {reads: Ready, status: {conditions: [Ready=False, Ready=True]}}
    - {reads: Waiting generation 2, status: {observedGeneration: 1, conditions: [Ready=True]}}
    - {reads: Waiting generation 2, status: {observedGeneration: "1", phase: Failed}}
    - {reads: Waiting generation 2, status: {conditions: [Ready=True@1]}}
    - {reads: Waiting generation 2, status: {conditions: [Stalled=True@1]}}
    - {reads: Waiting generation 2, status: {conditions: [Ready=False@1], phase: Failed}}
    - {reads: "Waiting Ready=False (NoQuota: none left)", status: {conditions: [Ready=False NoQuota none left]}}
    - {reads: "Failed Stalled=True (BadSpec: no size)", status: {conditions: [Ready=False, Stalled=True BadSpec no size]}}
    - {reads: Waiting Reconciling=True, status: {conditions: [Ready=True, Reconciling=True]}}
    - {reads: Waiting Synced=False, status: {conditions: [Ready=True, Synced=False]}}
    - {reads: Ready, status: {conditions: [Synced=True]}}
    - {reads: Ready, status: {conditions: [Available=True, Progressing=True]}}
    - {reads: Waiting Available=False, status: {phase: Running, conditions: [Available=False]}}
    - {reads: Waiting Degraded=True, status: {conditions: [Available=True, Degraded=True]}}
    - {reads: Ready Degraded=True, status: {conditions: [Ready=True, Degraded=True]}}
    - {reads: Waiting Error=True, status: {conditions: [Error=True]}}
    - {reads: Failed Failed=True, status: {conditions: [Failed=True]}}
    - {reads: Waiting Failed=True, status: {conditions: [Ready=False, Failed=True]}}
    - {reads: Ready, status: {conditions: [Ready=True, Failed=True]}}
    - {reads: Ready, status: {conditions: [Complete=True]}}
    - {reads: Ready, status: {phase: Running}}
    - {reads: Waiting PodsHealthy=False, status: {phase: Running, conditions: [PodsHealthy=False]}}
    - {reads: Waiting state is IN_PROGRESS, status: {state: IN_PROGRESS}}
    - {reads: Waiting phase is Error, status: {phase: Error}}
    - {reads: Waiting health is red, status: {phase: Ready, health: red}}
    - {reads: Failed phase is Failed (disk full), status: {phase: Failed, message: disk full}}
    - {reads: Failed phase is Failed, status: {phase: Failed, conditions: [Ready=False]}}
    - {reads: Ready phase is Paused, status: {phase: Paused}}
    - {reads: Ready paused, status: {conditions: [Ready=False, Paused=True]}}
    - {reads: Ready suspended, spec: {suspend: true}, status: {observedGeneration: -1}}
    - {reads: Ready paused, metadata: {annotations: {crossplane.io/paused: "true"}}, status: {conditions: [Synced=False]}}

    # A failure with no generation, written before the spec was changed and after.
    - reads: Waiting before that, phase is Failed
      metadata:
        managedFields: &specLast
          - {time: "2026-01-01T10:00:00Z", fieldsV1: {"f:spec": {}}}
          - {time: "2026-01-01T09:00:00Z", fieldsV1: {"f:status": {}}}
      status: {phase: Failed}
    - {reads: Failed phase, metadata: {managedFields: *specLast}, status: {phase: Failed, observedGeneration: 2}}
    - {reads: Failed phase, metadata: {managedFields: *specLast, generation: 1}, status: {phase: Failed}}
    - reads: Failed phase
      metadata:
        managedFields:
          - {time: "2026-01-01T10:00:00Z", fieldsV1: {"f:spec": {}}}
          - {time: "2026-01-01T10:00:00Z", fieldsV1: {"f:status": {}}}
      status: {phase: Failed}
