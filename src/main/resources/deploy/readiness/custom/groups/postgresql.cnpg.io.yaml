# CloudNativePG

# api/v1/cluster_types.go, internal/controller/cluster_controller.go and cluster_create.go: the phase says more than
# Ready does. "Unrecoverable" is also written whenever no pod is active, and that passes.
- kind: Cluster
  exempt:
    - {when: 'jsonpath={.metadata.annotations.cnpg\.io/hibernation}=on', say: hibernated}
  cases:
    - when:
        - {at: .status.phaseReason, like: Instance creation failed|no PersistentVolumeClaims}
        - {at: .status.phase, like: ^Cluster is unrecoverable}
      then: failed
    - when: 'jsonpath={.status.phase}=Invalid cluster definition'
      then: failed
    - when: 'jsonpath={.status.phase}=Waiting for user action'
      say: awaits a supervised switchover
  ready: jsonpath={.status.phase}=Cluster in healthy state

# api/v1/database_types.go and database_funcs.go
- kind: [Database, DatabaseRole, Publication, Subscription]
  silentUnless: jsonpath={.status.applied}
  ready: jsonpath={.status.applied}=true

# api/v1/backup_types.go: "running" is not done.
- kind: Backup
  cases:
    - when: {at: .status.phase, like: ^(failed|invalid backup definition)$}
      then: failed
  ready: jsonpath={.status.phase}=completed

# api/v1/scheduledbackup_types.go and imagecatalog_types.go: no readiness.
- kind: [ScheduledBackup, ImageCatalog, ClusterImageCatalog]
  exempt: [{when: []}]
