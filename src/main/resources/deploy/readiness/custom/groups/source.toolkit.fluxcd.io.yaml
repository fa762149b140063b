# Flux: the rest follow the conventions, and their CRDs start observedGeneration at -1.

# source-controller, internal/controller/helmrepository_controller.go: an OCI repository is never reconciled.
- kind: HelmRepository
  exempt:
    - {when: 'jsonpath={.spec.type}=oci'}
    - {when: 'jsonpath={.spec.suspend}=true', say: suspended}
