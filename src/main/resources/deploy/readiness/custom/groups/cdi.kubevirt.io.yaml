# KubeVirt's Containerized Data Importer

# kubevirt/containerized-data-importer-api, pkg/apis/core/v1beta1/types.go: some phases last until a consumer, an
# upload or the next checkpoint comes.
- kind: DataVolume
  cases:
    - when: {at: .status.phase, like: ^(WaitForFirstConsumer|PendingPopulation|UploadReady|Paused)$}
      say: <seen>
  ready: jsonpath={.status.phase}=Succeeded
