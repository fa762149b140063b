# Crossplane

# apis/apiextensions/v1/conditions.go
- kind: CompositeResourceDefinition
  exempt:
    - {when: 'jsonpath={.metadata.annotations.crossplane\.io/paused}=true', say: paused}
  ready: condition=Established
