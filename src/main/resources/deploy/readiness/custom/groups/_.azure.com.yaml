# Azure Service Operator

# Azure/azure-service-operator, v2/pkg/genruntime/conditions/conditions.go: only the severity Error is not retried.
# Other controllers share the domain.
- kind: "*"
  silentUnless: ['jsonpath={.spec.azureName}', 'jsonpath={.status.conditions[?(@.type=="Ready")]}']
  cases:
    - {when: 'jsonpath={.status.conditions[?(@.type=="Ready")].severity}=Error', then: failed}
  ready: condition=Ready
