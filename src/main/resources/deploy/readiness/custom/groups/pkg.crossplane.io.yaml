# Crossplane

# apis/pkg/v1/conditions.go
- kind: [Provider, Configuration, Function]
  exempt:
    - {when: 'jsonpath={.metadata.annotations.crossplane\.io/paused}=true', say: paused}
    - {when: 'jsonpath={.spec.revisionActivationPolicy}=Manual', say: its revisions are activated by hand}
  ready: [condition=Installed, condition=Healthy]
