# Humio (LogScale) Operator

# humio/humio-operator, api/v1alpha1/humiocluster_types.go
- kind: HumioCluster
  ready: jsonpath={.status.state}=Running

# api/v1alpha1/humiorepository_types.go and the types beside it.
- kind: [HumioAction, HumioAggregateAlert, HumioAlert, HumioFilterAlert, HumioIngestToken, HumioParser, HumioRepository,
    HumioScheduledSearch, HumioView]
  ready: jsonpath={.status.state}=Exists
