# NGINX Ingress Controller

# nginx/kubernetes-ingress, pkg/apis/configuration/v1/types.go. Only the controller of its class reports on a resource.
- kind: [VirtualServer, VirtualServerRoute, TransportServer, Policy]
  silentUnless: {at: .status.state, like: .}
  cases:
    - {when: 'jsonpath={.status.state}=Warning', say: <seen>}
  ready: jsonpath={.status.state}=Valid
