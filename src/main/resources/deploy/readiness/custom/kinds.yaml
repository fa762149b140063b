# Rules for the kinds where the conventions are wrong or too slow. An entry's fields, in the order of their use:
#
#   group, kind   One or a list. "*" is any kind; "*.example.io" is any group under that domain.
#   exempt        Cases that need no report from a controller. After them, a status that is behind waits.
#   silentUnless  Expressions, of which one must hold before a report is expected. Without it, one always is.
#   cases         The first decides whose `when` all hold, for any value about the current generation.
#                 `then` is ready (the default), waiting or failed. `say` is the note or the cause, which is otherwise
#                 what the last expression saw; a note can quote that as <seen>.
#   ready         Expressions that must all hold, as in a user's rule. Without it, the conventions decide.
#
# Besides a user's expressions there is {at: PATH, like: REGEX}. Comments name files of the kind's own project.

# cert-manager

# pkg/controller/certificates/issuing/issuing_controller.go: Issuing turns False only when a request has failed, and
# by default the next try is an hour away. A certificate that is still valid outlives a failed renewal.
- group: cert-manager.io
  kind: Certificate
  cases:
    - {when: [condition=Ready, condition=Issuing=False], say: valid but not renewed; <seen>}
    - {when: condition=Ready}
    - {when: condition=Issuing=False, then: failed}
  ready: condition=Ready

# pkg/apis/certmanager/v1/types_certificaterequest.go
- group: cert-manager.io
  kind: CertificateRequest
  cases:
    - {when: condition=Denied, then: failed}
    - {when: condition=InvalidRequest, then: failed}
    - when: {at: '.status.conditions[?(@.type=="Ready")].reason', like: ^(Failed|Denied)$}
      then: failed
  ready: condition=Ready

# pkg/api/util/conditions.go
- group: cert-manager.io
  kind: [Issuer, ClusterIssuer]
  ready: condition=Ready

# External Secrets

# pkg/controllers/externalsecret/externalsecret_controller.go, pkg/controllers/pushsecret/pushsecret_controller.go:
# errors are retried. Only syncedResourceVersion names a generation, and what is synced once never updates it.
- group: external-secrets.io
  kind: [ExternalSecret, PushSecret]
  cases:
    - when: [condition=Ready, {at: .status.syncedResourceVersion, like: ^<generation>-}]
    - when: [condition=Ready, 'jsonpath={.spec.refreshPolicy}=CreatedOnce']
    - when: [condition=Ready, {at: .spec.refreshInterval, like: '^[0hms]+$'}]
    - when: [condition=Ready, 'jsonpath={.status.syncedResourceVersion}']
      then: waiting
      say: not synced since its spec changed
  ready: condition=Ready

# apis/generators/v1alpha1: a generator is a recipe that an ExternalSecret uses.
- group: generators.external-secrets.io
  kind: "*"
  exempt: &always [{when: []}]

# Sealed Secrets

# pkg/controller/controller.go: it gives up after five quick tries, and --update-status=false turns the status off.
- group: bitnami.com
  kind: SealedSecret
  silentUnless: &reported jsonpath={.status.conditions[0]}
  cases:
    - when: {at: '.status.conditions[?(@.type=="Synced")].message', like: no key could decrypt}
      then: failed
  ready: condition=Synced

# Prometheus Operator

# pkg/apis/monitoring/v1/types.go: Available stays True while a new spec cannot be reconciled, and is Degraded during
# a rollout. An operator may be set to watch other namespaces only.
- group: monitoring.coreos.com
  kind: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]
  exempt:
    - {when: 'jsonpath={.spec.paused}=true', say: paused}
    - {when: 'jsonpath={.spec.replicas}=0', say: scaled to zero}
  silentUnless: *reported
  cases:
    - {when: condition=Reconciled=False, then: waiting}
  ready: condition=Available

# Documentation/platform/operator.md: these get a status only behind a feature gate, and other tools read them too.
- group: monitoring.coreos.com
  kind: [ServiceMonitor, PodMonitor, Probe, PrometheusRule, ScrapeConfig, AlertmanagerConfig]
  exempt:
    - when: 'jsonpath={.status.bindings[*].conditions[?(@.type=="Accepted")].status}=False'
      say: rejected by the operator; <seen>
    - when: []

# Gateway API

# apis/v1/gatewayclass_types.go
- group: gateway.networking.k8s.io
  kind: GatewayClass
  ready: condition=Accepted

# apis/v1/gateway_types.go: the other refusals can be cured by another object, such as a listener's certificate.
- group: gateway.networking.k8s.io
  kind: [Gateway, ListenerSet]
  cases:
    - when: [condition=Accepted=False, 'jsonpath={.status.conditions[?(@.type=="Accepted")].reason}=UnsupportedAddress']
      then: failed
    - {when: condition=ResolvedRefs=False, then: waiting}
    - when: 'jsonpath={.status.listeners[*].conditions[?(@.type=="ResolvedRefs")].status}=False'
      then: waiting
    - when: 'jsonpath={.status.listeners[*].conditions[?(@.type=="Accepted")].status}=False'
      then: waiting
  ready: [condition=Accepted, condition=Programmed]

# apis/v1/shared_types.go: conditions are per parent, and a parent that no controller owns gets none. One current
# report is enough, since only the controller that wrote an entry may remove it, and that one may be gone.
- group: gateway.networking.k8s.io
  kind: [HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute]
  silentUnless: jsonpath={.status.parents[0]}
  cases:
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="Accepted")].reason}=IncompatibleFilters'
      then: failed
    - when: {at: '.status.parents[*].conditions[?(@.type=="Accepted")].status', like: False|Unknown}
      then: waiting
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="ResolvedRefs")].status}=False'
      then: waiting
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="Programmed")].status}=False'
      then: waiting
    - when: 'jsonpath={.status.parents[*].conditions[?(@.type=="PartiallyInvalid")].status}=True'
      say: <seen>
    - when: &accepted 'jsonpath={.status.parents[*].conditions[?(@.type=="Accepted")].status}=True'
  ready: *accepted

# apis/v1/policy_types.go
- group: gateway.networking.k8s.io
  kind: BackendTLSPolicy
  silentUnless: jsonpath={.status.ancestors[0]}
  cases:
    - when: 'jsonpath={.status.ancestors[*].conditions[*].status}=False'
      then: waiting
    - when: &attached 'jsonpath={.status.ancestors[*].conditions[?(@.type=="Accepted")].status}=True'
  ready: *attached

# config/crd/standard/gateway.networking.k8s.io_referencegrants.yaml: no status.
- group: gateway.networking.k8s.io
  kind: ReferenceGrant
  exempt: *always

# Istio

# meta/v1alpha1/status.proto in istio/api: the status is optional, and holds analysis rather than readiness.
- group: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]
  kind: "*"
  exempt: *always

# Knative

# pkg/apis/serving/v1/service_lifecycle.go, pkg/reconciler/revision/reconcile_resources.go: Ready turns False at a
# container's first exit or an unschedulable pod, and recovers. A revision that missed its deadline does not.
- group: serving.knative.dev
  kind: [Service, Configuration, Revision, Route, DomainMapping]
  cases:
    - when: 'jsonpath={.status.conditions[?(@.status=="False")].reason}=RevisionNameTaken'
      then: failed
    - when:
        - condition=Ready=False
        - {at: '.status.conditions[?(@.status=="False")].message', like: Initial scale was never achieved}
      then: failed
  ready: condition=Ready

# KEDA

# controllers/keda/scaledobject_controller.go, pkg/scaling/executor: Ready also drops while a trigger has no metrics,
# which is normal for new pods and does not hold up an autoscaler either.
- group: keda.sh
  kind: [ScaledObject, ScaledJob]
  cases:
    - {when: condition=Paused, say: paused}
    - {when: [condition=Ready, condition=Fallback], say: <seen>}
    - when:
        at: '.status.conditions[?(@.type=="Ready")].reason'
        like: ^(TriggerError|PartialTriggerError|HPAMetricsUnavailable|ScalingDegraded)$
      say: not scaling yet; <seen>
  ready: condition=Ready

# apis/keda/v1alpha1/triggerauthentication_types.go: the status only lists who uses it.
- group: keda.sh
  kind: [TriggerAuthentication, ClusterTriggerAuthentication]
  exempt: *always

# Flux: the rest follow the conventions, and their CRDs start observedGeneration at -1.

# source-controller, internal/controller/helmrepository_controller.go: an OCI repository is never reconciled.
- group: source.toolkit.fluxcd.io
  kind: HelmRepository
  exempt:
    - {when: 'jsonpath={.spec.type}=oci'}
    - {when: 'jsonpath={.spec.suspend}=true', say: suspended}

# notification-controller, api/v1beta3/alert_types.go and provider_types.go: no status.
- group: notification.toolkit.fluxcd.io
  kind: [Alert, Provider]
  exempt: *always

# Crossplane

# apis/pkg/v1/conditions.go
- group: pkg.crossplane.io
  kind: [Provider, Configuration, Function]
  exempt:
    - &crossplanePaused {when: 'jsonpath={.metadata.annotations.crossplane\.io/paused}=true', say: paused}
    - {when: 'jsonpath={.spec.revisionActivationPolicy}=Manual', say: its revisions are activated by hand}
  ready: [condition=Installed, condition=Healthy]

# apis/apiextensions/v1/conditions.go
- group: apiextensions.crossplane.io
  kind: CompositeResourceDefinition
  exempt: [*crossplanePaused]
  ready: condition=Established

# cluster/crds, and ProviderConfigStatus in apis/core/v2: settings, with no readiness of their own.
- group: ["*.crossplane.io", "*.upbound.io"]
  kind: [Composition, EnvironmentConfig, DeploymentRuntimeConfig, ImageConfig, ProviderConfig, ClusterProviderConfig]
  exempt: *always

# apis/core/v2/condition.go: a managed resource, known by its forProvider, always gets Ready and Synced.
- group: ["*.crossplane.io", "*.upbound.io"]
  kind: "*"
  exempt: [*crossplanePaused]
  silentUnless:
    - jsonpath={.spec.forProvider}
    - {at: '.status.conditions[*].type', like: ^(Ready|Healthy|Succeeded)$}
  cases:
    - {when: condition=Synced=False, then: waiting}
    - {when: condition=Ready}
    - {when: condition=Ready=False, then: waiting}
    - {when: 'jsonpath={.spec.forProvider}', then: waiting, say: its provider has not reported it ready}

# Strimzi

# operator-common/.../model/StatusUtils.java: trouble is NotReady=True, and is retried. Even InvalidResourceException
# can mean a Secret that is not there yet.
- group: kafka.strimzi.io
  kind: [Kafka, KafkaConnect, KafkaMirrorMaker2, KafkaBridge]
  exempt:
    - &strimziPaused
      when: 'jsonpath={.metadata.annotations.strimzi\.io/pause-reconciliation}=true'
      say: paused

# topic-operator/.../BatchingTopicController.java. The operators of these kinds are optional parts of a cluster.
- group: kafka.strimzi.io
  kind: [KafkaTopic, KafkaUser, KafkaConnector]
  exempt: [*strimziPaused]
  silentUnless: *reported
  cases:
    - {when: condition=Unmanaged, say: unmanaged}

# api/.../rebalance/KafkaRebalanceState.java: the state is the condition's type.
- group: kafka.strimzi.io
  kind: KafkaRebalance
  exempt:
    - *strimziPaused
    - when: 'jsonpath={.metadata.annotations.strimzi\.io/rebalance-template}=true'
  cases:
    - {when: condition=ProposalReady, say: its proposal awaits approval}
    - {when: condition=Stopped, say: stopped}
    - {when: condition=PendingProposal, then: waiting}
    - {when: condition=Rebalancing, then: waiting}

# CloudNativePG

# api/v1/cluster_types.go, internal/controller/cluster_controller.go and cluster_create.go: the phase says more than
# Ready does. "Unrecoverable" is also written whenever no pod is active, and that passes.
- group: postgresql.cnpg.io
  kind: Cluster
  exempt:
    - {when: 'jsonpath={.metadata.annotations.cnpg\.io/hibernation}=on', say: hibernated}
  cases:
    - when:
        - {at: .status.phaseReason, like: Instance creation failed|no PersistentVolumeClaims}
        - {at: .status.phase, like: ^Cluster is unrecoverable}
      then: failed
    - when: 'jsonpath={.status.phase}=Invalid cluster definition'
      then: failed
    - when: 'jsonpath={.status.phase}=Waiting for user action'
      say: awaits a supervised switchover
  ready: jsonpath={.status.phase}=Cluster in healthy state

# api/v1/database_types.go and database_funcs.go
- group: postgresql.cnpg.io
  kind: [Database, DatabaseRole, Publication, Subscription]
  silentUnless: jsonpath={.status.applied}
  ready: jsonpath={.status.applied}=true

# api/v1/backup_types.go: "running" is not done.
- group: postgresql.cnpg.io
  kind: Backup
  cases:
    - when: {at: .status.phase, like: ^(failed|invalid backup definition)$}
      then: failed
  ready: jsonpath={.status.phase}=completed

# api/v1/scheduledbackup_types.go and imagecatalog_types.go: no readiness.
- group: postgresql.cnpg.io
  kind: [ScheduledBackup, ImageCatalog, ClusterImageCatalog]
  exempt: *always

# Argo Rollouts

# pkg/apis/rollouts/v1alpha1/analysis_types.go: no status.
- group: argoproj.io
  kind: [AnalysisTemplate, ClusterAnalysisTemplate]
  exempt: *always

# The same file: "Running" is not done, and Error and Inconclusive are final.
- group: argoproj.io
  kind: AnalysisRun
  cases:
    - when: {at: .status.phase, like: ^(Failed|Error|Inconclusive)$}
      then: failed
  ready: jsonpath={.status.phase}=Successful
