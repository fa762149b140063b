# Opstree's Redis operator

# OT-CONTAINER-KIT/redis-operator, internal/controller/rediscluster/rediscluster_controller.go: the state Failed means
# unhealthy nodes, which it goes on to repair. Older operators write no state.
- kind: RedisCluster
  silentUnless: jsonpath={.status.state}
  ready: jsonpath={.status.state}=Ready
