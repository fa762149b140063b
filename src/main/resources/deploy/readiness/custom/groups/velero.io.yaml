# Velero

# vmware-tanzu/velero, pkg/apis/velero/v1/backup_types.go and pkg/apis/velero/v1/restore_types.go: each runs once.
# Velero watches its own namespace only.
- kind: [Backup, Restore]
  silentUnless: &reported jsonpath={.status.phase}
  cases:
    - when: {at: .status.phase, like: ^(Failed|FailedValidation|PartiallyFailed)$}
      then: failed
  ready: jsonpath={.status.phase}=Completed

# pkg/apis/velero/v1/schedule_types.go
- kind: Schedule
  exempt:
    - {when: 'jsonpath={.spec.paused}=true', say: paused}
  silentUnless: *reported
  ready: jsonpath={.status.phase}=Enabled
