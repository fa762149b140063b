# Gloo Edge

# solo-io/solo-kit, api/v1/status.proto: each installation reports under its namespace, older ones directly, and the
# state is a name or its number. A resource that no installation watches gets none. Warning is a partly invalid
# configuration, and is awaited as an unresolved reference of the Gateway API is.
- kind: "*"
  silentUnless: ['jsonpath={.status.statuses.*.state}', 'jsonpath={.status.state}']
  cases:
    - {when: {at: .status.state, like: &notAccepted '^(?!(Accepted|1)$)'}, then: waiting}
    - {when: {at: .status.statuses.*.state, like: *notAccepted}, then: waiting}
    - when: []
