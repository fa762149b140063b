# Percona Operator for MySQL

# percona/percona-xtradb-cluster-operator, pkg/apis/pxc/v1/pxc_types.go
- kind: PerconaXtraDBCluster
  exempt:
    - {when: 'jsonpath={.spec.pause}=true', say: paused}
  cases:
    - {when: 'jsonpath={.status.state}=paused', say: paused}
  ready: jsonpath={.status.state}=ready
