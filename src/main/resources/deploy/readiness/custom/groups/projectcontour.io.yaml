# Contour

# projectcontour/contour, internal/status/proxystatus.go and apis/projectcontour/v1/httpproxy.go. A proxy of another
# ingress class keeps the CRD's default, NotReconciled. A missing Service or Secret makes it invalid until it appears.
- kind: HTTPProxy
  silentUnless: {at: .status.currentStatus, like: ^(valid|invalid|orphaned)$}
  cases:
    - {when: 'jsonpath={.status.currentStatus}=orphaned', then: unverified, say: no root proxy includes it}
    - {when: 'jsonpath={.status.currentStatus}=invalid', then: waiting}
  ready: condition=Valid
