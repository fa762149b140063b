# MetalLB

# metallb/metallb, api/v1beta1/ipaddresspool_types.go, api/v1beta1/l2advertisement_types.go,
# api/v1beta1/bgpadvertisement_types.go and api/v1beta2/bgppeer_types.go: no readiness.
- kind: [IPAddressPool, L2Advertisement, BGPAdvertisement, BGPPeer]
  exempt: [{when: []}]
