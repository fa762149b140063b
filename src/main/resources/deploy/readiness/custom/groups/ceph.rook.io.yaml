# Rook

# rook/rook, pkg/apis/ceph.rook.io/v1/types.go: an external cluster is Connected. Many sound clusters have a warning.
- kind: CephCluster
  cases:
    - {when: 'jsonpath={.status.ceph.health}=HEALTH_ERR', then: waiting}
    - when: [&settled {at: .status.phase, like: ^(Ready|Connected)$}, 'jsonpath={.status.ceph.health}=HEALTH_WARN']
      say: its health is HEALTH_WARN
  ready: *settled

# pkg/operator/k8sutil/status.go and pkg/operator/ceph/pool/controller.go: a failure is retried.
- kind: "*"
  silentUnless: jsonpath={.status.phase}
  ready: *settled
