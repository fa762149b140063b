# Altinity's ClickHouse operator

# Altinity/clickhouse-operator, pkg/apis/clickhouse.altinity.com/v1/type_status.go. The operator may watch its own
# namespace only.
- kind: ClickHouseInstallation
  silentUnless: jsonpath={.status.status}
  ready: jsonpath={.status.status}=Completed
