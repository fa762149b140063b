# Karpenter

# kubernetes-sigs/karpenter, pkg/apis/v1/nodeclaim_status.go
- kind: NodeClaim
  ready: condition=Ready

# pkg/apis/v1/nodepool_status.go. Before v1, a pool has no conditions.
- kind: NodePool
  silentUnless: ['jsonpath={.apiVersion}=karpenter.sh/v1', 'jsonpath={.status.conditions[0]}']
  ready: condition=Ready
