# SAP BTP service operator

# SAP/sap-btp-service-operator, internal/utils/condition_utils.go and controllers/serviceinstance_controller.go:
# Succeeded is about the last operation, and Ready stays true while an update fails.
- kind: [ServiceInstance, ServiceBinding]
  cases:
    - {when: condition=Succeeded=False, then: waiting}
    - {when: condition=Failed, then: waiting}
  ready: condition=Ready
