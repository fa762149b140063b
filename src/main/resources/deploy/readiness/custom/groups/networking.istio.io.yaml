# Istio

# meta/v1alpha1/status.proto in istio/api: the status is optional, and holds analysis rather than readiness.
- kind: "*"
  exempt: [{when: []}]
