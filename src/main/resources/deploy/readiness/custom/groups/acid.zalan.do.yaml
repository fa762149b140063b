# Zalando's Postgres operator

# zalando/postgres-operator, pkg/apis/acid.zalan.do/v1/const.go and pkg/cluster/sync.go: the periodic sync turns
# CreateFailed, UpdateFailed and SyncFailed into Running.
- kind: postgresql
  ready: jsonpath={.status.PostgresClusterStatus}=Running
