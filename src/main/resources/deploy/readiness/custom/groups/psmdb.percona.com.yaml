# Percona Operator for MongoDB

# percona/percona-server-mongodb-operator, pkg/apis/psmdb/v1/psmdb_types.go
- kind: PerconaServerMongoDB
  exempt:
    - {when: 'jsonpath={.spec.pause}=true', say: paused}
  cases:
    - {when: 'jsonpath={.status.state}=paused', say: paused}
  ready: jsonpath={.status.state}=ready
