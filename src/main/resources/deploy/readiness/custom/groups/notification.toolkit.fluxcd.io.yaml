# Flux: the rest follow the conventions, and their CRDs start observedGeneration at -1.

# notification-controller, api/v1beta3/alert_types.go and provider_types.go: no status.
- kind: [Alert, Provider]
  exempt: [{when: []}]
