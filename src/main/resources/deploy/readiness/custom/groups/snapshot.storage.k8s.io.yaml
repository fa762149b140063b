# CSI snapshots

# kubernetes-csi/external-snapshotter, client/apis/volumesnapshot/v1/types.go: an error is retried, and then cleared.
- kind: [VolumeSnapshot, VolumeSnapshotContent]
  ready: jsonpath={.status.readyToUse}=true

# The same file: no status.
- kind: VolumeSnapshotClass
  exempt: [{when: []}]
