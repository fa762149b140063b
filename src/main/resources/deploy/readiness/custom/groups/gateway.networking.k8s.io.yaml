# Gateway API

# apis/v1/gatewayclass_types.go
- kind: GatewayClass
  ready: condition=Accepted

# apis/v1/gateway_types.go: the other refusals can be cured by another object, such as a listener's certificate.
- kind: [Gateway, ListenerSet]
  cases:
    - when: [condition=Accepted=False, 'jsonpath={.status.conditions[?(@.type=="Accepted")].reason}=UnsupportedAddress']
      then: failed
    - when: 'jsonpath={.status.listeners[*].conditions[?(@.type=="Accepted")].status}=False'
      then: waiting
    # An HTTPS listener's certificate may need a DNS record for the address that the Gateway has only just been given.
    - when:
        - condition=Accepted
        - condition=Programmed
        - 'jsonpath={.status.listeners[*].conditions[?(@.type=="ResolvedRefs")].status}=True'
        - &unresolved 'jsonpath={.status.listeners[*].conditions[?(@.type=="ResolvedRefs")].status}=False'
      then: serving
      say: 'a listener is pending: <seen>'
    - {when: condition=ResolvedRefs=False, then: waiting}
    - {when: *unresolved, then: waiting}
  ready: [condition=Accepted, condition=Programmed]

# apis/v1/shared_types.go: conditions are per parent, and a parent that no controller owns gets none. One current
# report is enough, since only the controller that wrote an entry may remove it, and that one may be gone.
- kind: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute]
  silentUnless: jsonpath={.status.parents[0]}
  cases:
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="Accepted")].reason}=IncompatibleFilters'
      then: failed
    - when: {at: '.status.parents[*].conditions[?(@.type=="Accepted")].status', like: False|Unknown}
      then: waiting
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="ResolvedRefs")].status}=False'
      then: waiting
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="Programmed")].status}=False'
      then: waiting
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="PartiallyInvalid")].status}=True'
      say: <seen>
    - when: &accepted 'jsonpath={.status.parents[*].conditions[?(@.type=="Accepted")].status}=True'
  ready: *accepted

# apis/v1/policy_types.go
- kind: BackendTLSPolicy
  silentUnless: jsonpath={.status.ancestors[0]}
  cases:
    - when: 'jsonpath={.status.ancestors[*].conditions[*].status}=False'
      then: waiting
    - when: &attached 'jsonpath={.status.ancestors[*].conditions[?(@.type=="Accepted")].status}=True'
  ready: *attached

# config/crd/standard/gateway.networking.k8s.io_referencegrants.yaml: no status.
- kind: ReferenceGrant
  exempt: [{when: []}]
