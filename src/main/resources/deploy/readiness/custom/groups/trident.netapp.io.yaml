# NetApp Trident

# NetApp/trident, persistent_store/crd/apis/netapp/v1/backendconfig.go: a backend that failed to bind has no phase.
- kind: TridentBackendConfig
  ready: jsonpath={.status.phase}=Bound
