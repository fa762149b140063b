# Operator Lifecycle Manager

# operator-framework/api, pkg/operators/v1alpha1/subscription_types.go. Resolution is tried again when a catalog
# changes. An unhealthy catalog need not be this subscription's.
- kind: Subscription
  cases:
    - {when: condition=ResolutionFailed, then: waiting}
    - {when: condition=InstallPlanFailed, then: waiting}
    - {when: condition=BundleUnpackFailed, then: waiting}
    - when: ['jsonpath={.spec.installPlanApproval}=Manual', 'jsonpath={.status.state}=UpgradePending']
      then: unverified
      say: its install plan awaits approval
    - when: 'jsonpath={.status.conditions[?(@.type=="InstallPlanPending")].reason}=RequiresApproval'
      then: unverified
      say: its install plan awaits approval
    - {when: condition=InstallPlanPending, then: waiting}
  ready: ['jsonpath={.status.state}=AtLatestKnown', 'jsonpath={.status.installedCSV}']

# pkg/operators/v1alpha1/catalogsource_types.go
- kind: CatalogSource
  silentUnless: jsonpath={.status.connectionState}
  ready: jsonpath={.status.connectionState.lastObservedState}=READY
