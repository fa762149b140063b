# MongoDB Community Operator

# mongodb/mongodb-kubernetes-operator, controllers/mongodb_status_options.go and
# pkg/util/result/reconciliationresults.go: the phase Failed is retried at once.
- kind: MongoDBCommunity
  ready: jsonpath={.status.phase}=Running
