# Google's Config Connector

# GoogleCloudPlatform/k8s-config-connector, pkg/k8s/constants.go: UpdateFailed and a missing dependency are retried.
- kind: "*"
  silentUnless: jsonpath={.status.conditions[0]}
  ready: condition=Ready

# operator/pkg/apis/core/v1beta1/configconnector_types.go and
# operator/pkg/apis/core/v1beta1/configconnectorcontext_types.go
- kind: [ConfigConnector, ConfigConnectorContext]
  ready: jsonpath={.status.healthy}=true
