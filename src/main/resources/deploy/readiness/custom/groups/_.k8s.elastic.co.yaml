# Elastic Cloud on Kubernetes

# elastic/cloud-on-k8s, pkg/apis/elasticsearch/v1/status.go and pkg/controller/common/unmanaged.go. Yellow means
# unassigned replicas, which a cluster of one node has for good. Invalid is also written for a failed licence check.
- kind: Elasticsearch
  exempt:
    - &unmanaged {when: 'jsonpath={.metadata.annotations.eck\.k8s\.elastic\.co/managed}=false', say: unmanaged}
  cases:
    - when: ['jsonpath={.status.phase}=Ready', 'jsonpath={.status.health}=yellow']
      say: its health is yellow
  ready: ['jsonpath={.status.phase}=Ready', 'jsonpath={.status.health}=green']

# pkg/controller/common/status.go, pkg/apis/beat/v1beta1/beat_types.go and pkg/apis/agent/v1alpha1/agent_types.go
- kind: [Kibana, ApmServer, EnterpriseSearch, Beat, Agent]
  exempt: &idle
    - *unmanaged
    - {when: 'jsonpath={.spec.count}=0', say: scaled to zero}
  ready: jsonpath={.status.health}=green

# pkg/apis/logstash/v1alpha1/logstash_types.go. Older operators write no health for it.
- kind: Logstash
  exempt: *idle
  silentUnless: jsonpath={.status.health}
  ready: jsonpath={.status.health}=green
