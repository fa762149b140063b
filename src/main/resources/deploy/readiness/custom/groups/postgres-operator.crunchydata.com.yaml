# Crunchy Data's Postgres operator

# CrunchyData/postgres-operator, pkg/apis/postgres-operator.crunchydata.com/v1beta1/postgrescluster_types.go: no
# condition sums up the cluster, and a count of zero is left out.
- kind: PostgresCluster
  exempt:
    - {when: 'jsonpath={.spec.paused}=true', say: paused}
    - {when: 'jsonpath={.spec.shutdown}=true', say: shut down}
  cases:
    - when: {at: '.status.instances[*].readyReplicas', below: '.status.instances[*].replicas'}
      then: waiting
    - when: {at: '.status.instances[*].updatedReplicas', below: '.status.instances[*].replicas'}
      then: waiting
    - when: &ready 'jsonpath={.status.instances[*].readyReplicas}'
  ready: *ready
