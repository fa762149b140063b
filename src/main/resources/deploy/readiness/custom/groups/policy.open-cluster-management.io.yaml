# Open Cluster Management

# open-cluster-management-io/config-policy-controller, api/v1/configurationpolicy_types.go and
# api/v1beta1/operatorpolicy_types.go: a policy that only informs has done its work when it finds a violation.
- kind: [ConfigurationPolicy, OperatorPolicy]
  silentUnless: {at: .status.compliant, like: .}
  cases:
    - when: [{at: .spec.remediationAction, like: '^[Ii]nform'}, 'jsonpath={.status.compliant}=NonCompliant']
      say: it reports a violation
  ready: jsonpath={.status.compliant}=Compliant
