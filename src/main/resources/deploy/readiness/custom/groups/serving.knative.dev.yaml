# Knative

# pkg/apis/serving/v1/service_lifecycle.go, pkg/reconciler/revision/reconcile_resources.go: Ready turns False at a
# container's first exit or an unschedulable pod, and recovers. A revision that missed its deadline does not.
- kind: [Service, Configuration, Revision, Route, DomainMapping]
  cases:
    - when: 'jsonpath={.status.conditions[?(@.status=="False")].reason}=RevisionNameTaken'
      then: failed
    - when:
        - condition=Ready=False
        - {at: '.status.conditions[?(@.status=="False")].message', like: Initial scale was never achieved}
      then: failed
  ready: condition=Ready
