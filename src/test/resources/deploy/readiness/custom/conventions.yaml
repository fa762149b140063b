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
    - {reads: Ready scaled to zero, spec: {replicas: 0}, status: {conditions: [Available=False]}}
    - {reads: Waiting generation 2, spec: {replicas: 0}, status: {observedGeneration: 1, conditions: [Available=False]}}
    - {reads: Ready phase is Stopped, status: {phase: Stopped}}

    # Conditions about a part.
    - {reads: Waiting DatabaseReady=False, status: {conditions: [DatabaseReady=False]}}
    - {reads: Waiting TLSValid=False, status: {conditions: [TLSValid=False]}}
    - {reads: Waiting ReconcileError=True, status: {phase: Running, conditions: [ReconcileError=True]}}
    - {reads: Waiting NoErrors=False, status: {conditions: [NoErrors=False]}}
    - {reads: Waiting PodsNotReady=True, status: {conditions: [PodsNotReady=True]}}
    - {reads: Waiting Accepted=False, status: {ancestors: [{conditions: [Accepted=True]}, {conditions: [Accepted=False]}]}}
    - {reads: Ready, status: {conditions: [Available=True, BackupReady=False]}}
    - {reads: Ready, status: {phase: Running, conditions: [NotReady=False, NoErrors=True, Invalid=False]}}
    - {reads: Ready, status: {phase: Running, conditions: [UpgradeAvailable=False, LastBackupFailed=True]}}
    - {reads: Ready, status: {phase: Running, conditions: [BackupReady=False BackupDisabled]}}
    - {reads: Ready, status: {phase: Running, conditions: [SetupFailed=True@1]}}
    - {reads: Ready, status: {phase: Running, conditions: [PodsReady=False, PodsReady=True]}}
    - {reads: Waiting generation 2, status: {conditions: [Wired=True@1]}}
    - {reads: Unknown does not say, status: {conditions: [Wired=True@1, Lit=True@2]}}
    - {reads: Unknown does not say, status: {observedGeneration: 2, conditions: [Wired=True@1]}}

    # Phases of several words, and in other fields.
    - {reads: Waiting phase is CreateFailed, status: {phase: CreateFailed}}
    - {reads: Waiting state is not_ready, status: {state: not_ready}}
    - {reads: Waiting WaitingForReady, status: {phase: WaitingForReady}}
    - {reads: Waiting ScalingUp, status: {phase: ScalingUp}}
    - {reads: Ready, status: {phase: ProvisioningSucceeded}}
    - {reads: Ready, status: {phase: ReadyForScaling}}
    - {reads: Unknown does not say, status: {state: NoError}}
    - {reads: Unknown does not say, status: {status: 3 nodes are running and 0 failed}}
    - {reads: Waiting clusterState is Failed, status: {clusterState: Failed}}
    - {reads: Waiting jobStatus state is PENDING, status: {jobStatus: {state: PENDING}}}
    - {reads: Ready, status: {clusterState: Running, lastBackupStatus: Failed}}
    - {reads: Ready, status: {phase: Running, backupState: Pending}}
    - {reads: Unknown does not say, status: {clusterState: Running, backupState: Pending}}

    # Flags and counts.
    - {reads: Waiting ready is false (no disk), status: {phase: Running, ready: false, message: no disk}}
    - {reads: Ready, status: {ready: true}}
    - {reads: Waiting 1 of 3 replicas, status: {phase: Running, replicas: 3, readyReplicas: 1}}
    - {reads: Waiting 0 of 2 replicas, spec: {replicas: 2}, status: {readyReplicas: 0}}
    - {reads: Ready, spec: {replicas: 5}, status: {replicas: 2, readyReplicas: 2}}
    - {reads: Unknown does not say, spec: {replicas: 2}, status: {replicas: 2}}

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
