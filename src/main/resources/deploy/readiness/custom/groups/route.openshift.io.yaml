# OpenShift

# openshift/api, route/v1/types.go: each router that selects a route reports on it, and none may.
- kind: Route
  silentUnless: jsonpath={.status.ingress[0].conditions[0]}
  cases:
    - when:
        - &admitted 'jsonpath={.status.ingress[*].conditions[?(@.type=="Admitted")].status}=True'
        - 'jsonpath={.status.ingress[*].conditions[?(@.type=="Admitted")].status}=False'
      say: not admitted by every router; <seen>
    - when: *admitted
  ready: *admitted
