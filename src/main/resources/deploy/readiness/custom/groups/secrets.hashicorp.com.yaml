# Vault Secrets Operator

# hashicorp/vault-secrets-operator, api/v1beta1/vaultauth_types.go and api/v1beta1/vaultconnection_types.go
- kind: [VaultAuth, VaultConnection]
  silentUnless: jsonpath={.status.valid}
  ready: jsonpath={.status.valid}=true

# api/v1beta1/vaultstaticsecret_types.go, api/v1beta1/vaultdynamicsecret_types.go, api/v1beta1/vaultpkisecret_types.go
# and consts/types.go. Older operators write no conditions, and nothing at all until a sync has worked.
- kind: [VaultStaticSecret, VaultDynamicSecret, VaultPKISecret]
  silentUnless: ['jsonpath={.status.lastGeneration}', 'jsonpath={.status.conditions[0]}']
  cases:
    - {when: condition=SecretSynced=False, then: waiting}
    - {when: 'jsonpath={.status.valid}=false', then: waiting}
  ready: {at: .status.lastGeneration, like: ^<generation>$}
