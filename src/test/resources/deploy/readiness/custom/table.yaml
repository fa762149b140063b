# Written as conventions.yaml is.
- object: cert-manager.io/v1 Certificate
  steps:
    - {reads: Waiting no Ready condition}
    - {reads: Waiting DoesNotExist, status: {conditions: [Ready=False@2 DoesNotExist, Issuing=True@2]}}
    - {reads: Failed rate limited, status: {conditions: [Ready=False@2, Issuing=False@2 Failed rate limited]}}
    - {reads: Waiting Ready=False, status: {conditions: [Ready=False@2, Issuing=False@1 Failed]}}
    - {reads: Waiting generation 2, status: {conditions: [Ready=True@1]}}
    - {reads: Ready, status: {conditions: [Ready=True@2]}}
    - {reads: Ready not renewed; Issuing=False, status: {conditions: [Ready=True@2, Issuing=False@2 Failed]}}
    - {reads: Ready, status: {conditions: [Ready=True@2, Issuing=False@2 Issued]}}
    - {reads: Waiting Ready=False, status: {conditions: [Ready=False@2, Issuing=False@2 Issued]}}
- object: cert-manager.io/v1 CertificateRequest
  steps:
    - {reads: Waiting Pending, status: {conditions: [Ready=False Pending]}}
    - {reads: Failed Ready=False, status: {conditions: [Ready=False Failed]}}
    - {reads: Failed Denied, status: {conditions: [Denied=True]}}
- object: cert-manager.io/v1 ClusterIssuer
  steps:
    - {reads: Waiting no Ready condition}
    - {reads: Ready, status: {conditions: [Ready=True@2]}}
- object: external-secrets.io/v1 ExternalSecret
  steps:
    - {reads: Waiting no Ready condition}
    - {reads: Waiting SecretSyncedError, status: {conditions: [Ready=False SecretSyncedError]}}
    - {reads: Waiting not synced since, status: &old {syncedResourceVersion: 1-2-abc, conditions: [Ready=True]}}
    - {reads: Waiting not synced since, spec: {refreshInterval: 1h0m0s}, status: *old}
    - {reads: Ready, spec: {refreshInterval: 0s}, status: *old}
    - {reads: Ready, spec: {refreshPolicy: CreatedOnce}, status: *old}
    - {reads: Ready, status: {syncedResourceVersion: 2-abc, conditions: [Ready=True]}}
- object: generators.external-secrets.io/v1alpha1 Password
  steps: [{reads: Ready}]
- object: bitnami.com/v1alpha1 SealedSecret
  steps:
    - {reads: Unknown no controller}
    - {reads: Failed no key, status: {observedGeneration: 2, conditions: [Synced=False - no key could decrypt secret (a)]}}
    - {reads: Waiting generation 2, status: {observedGeneration: 1, conditions: [Synced=False - no key could decrypt]}}
    - {reads: Waiting already exists, status: {conditions: [Synced=False - already exists]}}
    - {reads: Ready, status: {conditions: [Synced=True]}}
- object: monitoring.coreos.com/v1 Prometheus
  steps:
    - {reads: Unknown no controller}
    - {reads: Waiting Degraded, status: {conditions: [Available=Degraded@2, Reconciled=True@2]}}
    - {reads: Waiting Reconciled=False, status: {conditions: [Available=True@2, Reconciled=False@2]}}
    - {reads: Ready, status: {conditions: [Available=True@2, Reconciled=True@2]}}
    - {reads: Ready paused, spec: {paused: true}}
    - {reads: Ready zero, spec: {replicas: 0}, status: {conditions: [Available=False@2]}}
- object: monitoring.coreos.com/v1 ServiceMonitor
  steps:
    - {reads: Ready}
    - {reads: Ready rejected, status: {bindings: [{conditions: [Accepted=False@2 InvalidConfiguration]}]}}
- object: gateway.networking.k8s.io/v1 GatewayClass
  steps:
    - {reads: Waiting Pending, status: {conditions: [Accepted=Unknown Pending]}}
    - {reads: Ready, status: {conditions: [Accepted=True@2]}}
- object: gateway.networking.k8s.io/v1 Gateway
  steps:
    - {reads: Waiting AddressNotAssigned, status: {conditions: [Accepted=True@2, Programmed=False@2 AddressNotAssigned]}}
    - {reads: Waiting ListenersNotValid, status: {conditions: [Accepted=False@2 ListenersNotValid]}}
    - {reads: Failed UnsupportedAddress, status: {conditions: [Accepted=False@2 UnsupportedAddress]}}
    - {reads: Ready, status: {conditions: &programmed [Accepted=True@2, Programmed=True@2]}}
    - reads: Waiting InvalidCertificateRef
      status: {conditions: *programmed, listeners: [{conditions: [ResolvedRefs=False@2 InvalidCertificateRef]}]}
- object: gateway.networking.k8s.io/v1 HTTPRoute
  steps:
    - {reads: Unknown no controller, status: {parents: []}}
    - {reads: Waiting generation 2, status: {parents: [{conditions: [Accepted=True@1]}]}}
    - {reads: Waiting BackendNotFound, status: {parents: [{conditions: [Accepted=True@2, ResolvedRefs=False@2 BackendNotFound]}]}}
    - {reads: Waiting NoMatchingParent, status: {parents: [&good {conditions: [Accepted=True@2]}, {conditions: [Accepted=False@2 NoMatchingParent]}]}}
    - {reads: Failed IncompatibleFilters, status: {parents: [{conditions: [Accepted=False@2 IncompatibleFilters]}]}}
    - {reads: Ready, status: {parents: [{conditions: [Accepted=False@1]}, *good]}}
    - {reads: Ready PartiallyInvalid, status: {parents: [{conditions: [Accepted=True@2, PartiallyInvalid=True@2]}]}}
- object: gateway.networking.k8s.io/v1 BackendTLSPolicy
  steps:
    - {reads: Waiting Conflicted, status: {ancestors: [*good, {conditions: [Accepted=False@2 Conflicted]}]}}
    - {reads: Ready, status: {ancestors: [*good]}}
- object: gateway.networking.k8s.io/v1 ReferenceGrant
  steps: [{reads: Ready}]
- object: networking.istio.io/v1 Gateway
  steps: [{reads: Ready}, {reads: Ready, status: {observedGeneration: "1"}}]
- object: serving.knative.dev/v1 Service
  steps:
    - {reads: Waiting no Ready condition}
    - {reads: Waiting RevisionFailed, status: {conditions: [Ready=False RevisionFailed Container failed]}}
    - reads: Failed never achieved
      status:
        conditions: [ConfigurationsReady=False RevisionFailed Initial scale was never achieved, Ready=False RevisionMissing]
    - {reads: Failed RevisionNameTaken, status: {conditions: [RoutesReady=False RevisionNameTaken]}}
    - {reads: Ready, status: {observedGeneration: 2, conditions: [Ready=True]}}
- object: keda.sh/v1alpha1 ScaledObject
  steps:
    - {reads: Waiting CheckFailed, status: {conditions: [Ready=False ScaledObjectCheckFailed]}}
    - {reads: Ready not scaling yet, status: {conditions: [Ready=False TriggerError]}}
    - {reads: Ready paused, status: {conditions: [Ready=Unknown, Paused=True]}}
    - {reads: Ready Fallback, status: {conditions: [Ready=True, Fallback=True]}}
    - {reads: Ready, status: {conditions: [Ready=True, Active=False]}}
- object: keda.sh/v1alpha1 TriggerAuthentication
  steps: [{reads: Ready}]
- object: source.toolkit.fluxcd.io/v1 HelmRepository
  steps:
    - {reads: Waiting generation 2, status: {observedGeneration: -1}}
    - {reads: Ready, spec: {type: oci}, status: {observedGeneration: -1}}
    - {reads: Ready suspended, spec: {suspend: true}, status: {observedGeneration: -1}}
- object: helm.toolkit.fluxcd.io/v2 HelmRelease
  steps:
    - {reads: Waiting DependencyNotReady, status: {observedGeneration: 1, conditions: [Ready=False@2 DependencyNotReady]}}
    - {reads: Waiting InstallFailed, status: {conditions: [Reconciling=True@2, Ready=False@2 InstallFailed]}}
    - {reads: Failed RetriesExceeded, status: {observedGeneration: 2, conditions: [Stalled=True@2 RetriesExceeded]}}
- object: notification.toolkit.fluxcd.io/v1beta3 Provider
  steps: [{reads: Ready}]
- object: pkg.crossplane.io/v1 Provider
  steps:
    - {reads: Waiting Installed=False, status: {conditions: [Installed=False, Healthy=True]}}
    - {reads: Ready, status: {conditions: [Installed=True, Healthy=True]}}
- object: apiextensions.crossplane.io/v2 CompositeResourceDefinition
  steps:
    - {reads: Waiting no Established condition}
    - {reads: Ready, status: {conditions: [Established=True]}}
- object: aws.m.upbound.io/v1beta1 ProviderConfig
  steps: [{reads: Ready}]
- object: s3.aws.upbound.io/v1beta1 Bucket
  steps:
    - {reads: Unknown no controller}
    - {reads: Waiting not reported, spec: {forProvider: {}}}
    - {reads: Waiting not reported, spec: {forProvider: {}}, status: {conditions: [Synced=True]}}
    - {reads: Waiting ReconcileError, status: {conditions: [Ready=True, Synced=False ReconcileError]}}
    - {reads: Ready, spec: {forProvider: {}}, status: {conditions: [Ready=True, Synced=True]}}
- object: kafka.strimzi.io/v1 Kafka
  steps:
    - {reads: Waiting not reported}
    - {reads: Waiting Creating, status: {conditions: [NotReady=True Creating]}}
    - {reads: Ready, status: {observedGeneration: 2, conditions: [Warning=True, Ready=True]}}
    - {reads: Ready paused, metadata: {annotations: {strimzi.io/pause-reconciliation: "true"}}}
- object: kafka.strimzi.io/v1 KafkaTopic
  steps:
    - {reads: Unknown no controller}
    - {reads: Ready unmanaged, status: {conditions: [Unmanaged=True]}}
- object: kafka.strimzi.io/v1 KafkaRebalance
  steps:
    - {reads: Waiting PendingProposal, status: {conditions: [PendingProposal=True]}}
    - {reads: Ready approval, status: {conditions: [ProposalReady=True]}}
- object: postgresql.cnpg.io/v1 Cluster
  steps:
    - {reads: Waiting not set}
    - {reads: Waiting Setting up primary, status: {phase: Setting up primary}}
    - reads: Waiting No pods
      status: {phase: &lost Cluster is unrecoverable and needs manual intervention, phaseReason: No pods are active}
    - {reads: Failed db-1-initdb, status: {phase: *lost, phaseReason: "Instance creation failed for the following jobs: db-1-initdb"}}
    - {reads: Ready, status: {phase: Cluster in healthy state}}
    - {reads: Ready hibernated, metadata: {annotations: {cnpg.io/hibernation: "on"}}}
- object: postgresql.cnpg.io/v1 Database
  steps:
    - {reads: Waiting no such role, status: {observedGeneration: 1, applied: false, message: no such role}}
    - {reads: Ready, status: {observedGeneration: 2, applied: true}}
- object: postgresql.cnpg.io/v1 Backup
  steps:
    - {reads: Waiting running, status: {phase: running}}
    - {reads: Failed no bucket, status: {phase: failed, error: no bucket}}
- object: postgresql.cnpg.io/v1 ScheduledBackup
  steps: [{reads: Ready}]
- object: argoproj.io/v1alpha1 AnalysisTemplate
  steps: [{reads: Ready}]
- object: argoproj.io/v1alpha1 AnalysisRun
  steps:
    - {reads: Waiting Running, status: {phase: Running}}
    - {reads: Failed Error, status: {phase: Error}}
