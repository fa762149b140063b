# Crossplane

# cluster/crds, and ProviderConfigStatus in apis/core/v2: settings, with no readiness of their own.
- kind: [Composition, EnvironmentConfig, DeploymentRuntimeConfig, ImageConfig, ProviderConfig, ClusterProviderConfig]
  exempt: [{when: []}]

# apis/core/v2/condition.go: a managed resource, known by its forProvider, always gets Ready and Synced.
- kind: "*"
  exempt:
    - {when: 'jsonpath={.metadata.annotations.crossplane\.io/paused}=true', say: paused}
  silentUnless:
    - jsonpath={.spec.forProvider}
    - {at: '.status.conditions[*].type', like: ^(Ready|Healthy|Succeeded)$}
  cases:
    - {when: condition=Synced=False, then: waiting}
    - {when: condition=Ready}
    - {when: condition=Ready=False, then: waiting}
    - {when: 'jsonpath={.spec.forProvider}', then: waiting, say: its provider has not reported it ready}
