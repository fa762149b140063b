# trust-manager

# cert-manager/trust-manager, pkg/apis/trust/v1alpha1/types_bundle.go
- kind: Bundle
  ready: condition=Synced
