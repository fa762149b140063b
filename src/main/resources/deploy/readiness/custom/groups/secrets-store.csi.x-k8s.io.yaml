# Secrets Store CSI Driver

# kubernetes-sigs/secrets-store-csi-driver, apis/v1/secretproviderclass_types.go: the status is empty.
- kind: SecretProviderClass
  exempt: [{when: []}]
