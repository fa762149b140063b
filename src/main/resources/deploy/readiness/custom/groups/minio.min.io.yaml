# MinIO Operator

# minio/operator, pkg/controller/main-controller.go and pkg/apis/minio.min.io/v2/types.go: a StatefulSet that is
# somebody else's is not tried again.
- kind: Tenant
  cases:
    - {when: 'jsonpath={.status.currentState}=Statefulset not controlled by operator', then: failed}
    - {when: 'jsonpath={.status.healthStatus}=red', then: waiting}
  ready: jsonpath={.status.currentState}=Initialized
