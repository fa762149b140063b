# Altinity's ClickHouse operator

# Altinity/clickhouse-operator, pkg/apis/clickhouse-keeper.altinity.com/v1/type_status.go
- kind: ClickHouseKeeperInstallation
  silentUnless: jsonpath={.status.status}
  ready: jsonpath={.status.status}=Completed
