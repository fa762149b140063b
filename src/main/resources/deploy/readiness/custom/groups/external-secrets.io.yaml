# External Secrets

# pkg/controllers/externalsecret/externalsecret_controller.go, pkg/controllers/pushsecret/pushsecret_controller.go:
# errors are retried. Only syncedResourceVersion names a generation, and what is synced once never updates it.
- kind: [ExternalSecret, PushSecret]
  cases:
    - when: [condition=Ready, {at: .status.syncedResourceVersion, like: ^<generation>-}]
    - when: [condition=Ready, 'jsonpath={.spec.refreshPolicy}=CreatedOnce']
    - when: [condition=Ready, {at: .spec.refreshInterval, like: '^[0hms]+$'}]
    - when: [condition=Ready, 'jsonpath={.status.syncedResourceVersion}']
      then: waiting
      say: not synced since its spec changed
  ready: condition=Ready

# apis/externalsecrets/v1/secretstore_types.go and apis/externalsecrets/v1/clusterexternalsecret_types.go. A store may
# name another controller, and the reconcilers of the cluster-wide kinds can be turned off.
- kind: [SecretStore, ClusterSecretStore, ClusterExternalSecret]
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - {when: 'jsonpath={.status.conditions[?(@.type=="Ready")].reason}=ValidationUnknown', then: unverified}
  ready: condition=Ready
