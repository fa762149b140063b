# Knative Eventing

# knative/eventing, pkg/apis/messaging/v1/channel_lifecycle.go and pkg/apis/messaging/v1/subscription_lifecycle.go
- kind: [Channel, Subscription]
  ready: condition=Ready
