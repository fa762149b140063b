# cert-manager

# pkg/controller/certificates/issuing/issuing_controller.go: Issuing turns False when a request has failed, and by
# default the next try is an hour away. With the ServerSideApply gate, success is Issuing=False too, with the reason
# Issued. A certificate that is still valid outlives a failed renewal.
- kind: Certificate
  cases:
    - when:
        - condition=Ready
        - &notIssued {not: 'jsonpath={.status.conditions[?(@.type=="Issuing")].reason}=Issued'}
        - condition=Issuing=False
      say: valid but not renewed; <seen>
    - {when: condition=Ready}
    - {when: [*notIssued, condition=Issuing=False], then: failed}
  ready: condition=Ready

# pkg/apis/certmanager/v1/types_certificaterequest.go
- kind: CertificateRequest
  cases:
    - {when: condition=Denied, then: failed}
    - {when: condition=InvalidRequest, then: failed}
    - when: {at: '.status.conditions[?(@.type=="Ready")].reason', like: ^(Failed|Denied)$}
      then: failed
  ready: condition=Ready

# pkg/api/util/conditions.go
- kind: [Issuer, ClusterIssuer]
  ready: condition=Ready
