# GKE managed certificates

# GoogleCloudPlatform/gke-managed-certs, pkg/config/config.go and pkg/apis/networking.gke.io/v1/types.go. Provisioning
# needs DNS to point at the new load balancer, which often happens only after the release.
- kind: ManagedCertificate
  silentUnless: {at: .status.certificateStatus, like: .}
  cases:
    - {when: 'jsonpath={.status.certificateStatus}=ProvisioningFailedPermanently', then: failed}
    - {when: 'jsonpath={.status.certificateStatus}=RenewalFailed', say: valid but not renewed}
    - when: ['jsonpath={.status.certificateStatus}=Provisioning', {at: '.status.domainStatus[*].status', like: ^Failed}]
      then: unverified
      say: not issued yet; <seen>
    - {when: 'jsonpath={.status.certificateStatus}=Provisioning', then: unverified, say: not issued yet}
  ready: jsonpath={.status.certificateStatus}=Active
