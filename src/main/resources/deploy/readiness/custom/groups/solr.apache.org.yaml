# Solr Operator

# apache/solr-operator, api/v1beta1/solrcloud_types.go
- kind: SolrCloud
  cases:
    - when: {at: .status.readyReplicas, below: .spec.replicas}
      then: waiting
    - when:
        - not: jsonpath={.spec.updateStrategy.method}=Manual
        - {at: .status.upToDateNodes, below: .status.replicas}
      then: waiting
  ready: jsonpath={.status.readyReplicas}
