# External Secrets

# apis/generators/v1alpha1: a generator is a recipe that an ExternalSecret uses.
- kind: "*"
  exempt: [{when: []}]
