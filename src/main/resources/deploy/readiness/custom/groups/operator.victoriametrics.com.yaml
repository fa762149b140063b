# VictoriaMetrics operator

# VictoriaMetrics/operator, api/operator/v1beta1/vmextra_types.go and internal/controller/operator/controllers.go:
# "failed" is retried. Older operators name the field otherwise.
- kind: [VMAgent, VMAlert, VMAlertmanager, VMAuth, VMCluster, VMSingle, VLAgent, VLCluster, VLSingle]
  exempt:
    - {when: 'jsonpath={.spec.paused}=true', say: paused}
  silentUnless: jsonpath={.status.updateStatus}
  ready: jsonpath={.status.updateStatus}=operational

# internal/controller/operator/factory/reconcile/status.go: these get a status only from a server that selects them.
- kind: [VMRule, VMServiceScrape, VMPodScrape, VMNodeScrape, VMStaticScrape, VMScrapeConfig, VMProbe, VMUser,
    VMAlertmanagerConfig]
  exempt:
    - {when: 'jsonpath={.status.updateStatus}=failed', say: last rejected by the operator; <seen>}
    - when: []
