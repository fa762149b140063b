# Written as conventions.yaml is.
- object: rabbitmq.com/v1beta1 RabbitmqCluster
  steps:
    - {reads: Waiting no AllReplicasReady}
    - reads: Waiting ReconcileSuccess=False
      status: {conditions: [AllReplicasReady=True, ClusterAvailable=True, ReconcileSuccess=False]}
    - reads: Ready
      status: {conditions: [AllReplicasReady=True, ClusterAvailable=True, ReconcileSuccess=True, NoWarnings=False]}
    - {reads: Ready scaled to zero, spec: {replicas: 0}, status: {conditions: [ClusterAvailable=False]}}
- object: rabbitmq.com/v1beta1 Queue
  steps:
    - {reads: Waiting no Ready}
- object: acid.zalan.do/v1 postgresql
  steps:
    - {reads: Waiting CreateFailed, status: {PostgresClusterStatus: CreateFailed}}
    - {reads: Ready, status: {PostgresClusterStatus: Running}}
- object: elasticsearch.k8s.elastic.co/v1 Elasticsearch
  steps:
    - {reads: Waiting MigratingData, status: {phase: MigratingData, health: green}}
    - {reads: Waiting red, status: {phase: Ready, health: red}}
    - {reads: Ready yellow, status: {phase: Ready, health: yellow}}
- object: kibana.k8s.elastic.co/v1 Kibana
  steps:
    - {reads: Waiting not set}
    - {reads: Ready, status: {health: green}}
- object: logstash.k8s.elastic.co/v1alpha1 Logstash
  steps:
    - {reads: Unknown no controller, status: {availableNodes: 1}}
    - {reads: Waiting red, status: {health: red}}
- object: opentelemetry.io/v1beta1 OpenTelemetryCollector
  steps:
    - {reads: Ready, spec: {mode: sidecar}}
    - {reads: Unknown no controller}
    - {reads: Waiting 0/0, status: {scale: {statusReplicas: 0/0}}}
    - {reads: Waiting 1/11, status: {scale: {statusReplicas: 1/11}}}
    - {reads: Unknown no node, spec: {mode: daemonset}, status: {scale: {statusReplicas: 0/0}}}
    - {reads: Ready, status: {scale: {statusReplicas: 12/12}}}
- object: route.openshift.io/v1 Route
  steps:
    - {reads: Unknown no controller}
    - {reads: Waiting HostAlreadyClaimed, status: {ingress: [{conditions: [Admitted=False HostAlreadyClaimed]}]}}
    - reads: Ready not admitted by every
      status: {ingress: [{conditions: [Admitted=False]}, {conditions: [Admitted=True]}]}
    - {reads: Ready, status: {ingress: [{conditions: [Admitted=True]}]}}
- object: apps.openshift.io/v1 DeploymentConfig
  steps:
    - {reads: Ready scaled to zero, spec: {replicas: 0}, status: {conditions: [Available=False]}}
    - {reads: Unknown no trigger, status: {latestVersion: 0, observedGeneration: 2}}
    - {reads: Waiting generation 2, status: {latestVersion: 0, observedGeneration: 0}}
    - reads: Waiting ReplicationControllerUpdated
      status: {conditions: [Available=True, Progressing=True ReplicationControllerUpdated]}
    - reads: Waiting Available=False
      status: {replicas: 0, unavailableReplicas: 2, conditions: [Available=False, Progressing=True NewReplicationControllerAvailable]}
    - reads: Unknown asks for no pod
      status: {replicas: 0, unavailableReplicas: 0, conditions: [Available=False, Progressing=True NewReplicationControllerAvailable]}
    - {reads: Ready, status: {conditions: [Available=True, Progressing=True NewReplicationControllerAvailable]}}
- object: networking.gke.io/v1 ManagedCertificate
  steps:
    - reads: Unknown FailedNotVisible
      status: {certificateStatus: Provisioning, domainStatus: [{status: FailedNotVisible}]}
    - {reads: Failed Permanently, status: {certificateStatus: ProvisioningFailedPermanently}}
    - {reads: Ready, status: {certificateStatus: Active}}
- object: snapshot.storage.k8s.io/v1 VolumeSnapshot
  steps:
    - {reads: Waiting no such claim, status: {readyToUse: false, error: {message: no such claim}}}
    - {reads: Ready, status: {readyToUse: true}}
- object: operators.coreos.com/v1alpha1 Subscription
  steps:
    - reads: Waiting ResolutionFailed
      status: {state: AtLatestKnown, installedCSV: a, conditions: [ResolutionFailed=True]}
    - {reads: Unknown approval, spec: {installPlanApproval: Manual}, status: {state: UpgradePending}}
    - {reads: Ready, status: {state: AtLatestKnown, installedCSV: a, conditions: [CatalogSourcesUnhealthy=True]}}
- object: projectcontour.io/v1 HTTPProxy
  steps:
    - {reads: Unknown no controller, status: {currentStatus: NotReconciled}}
    - {reads: Unknown no root, status: {currentStatus: orphaned}}
    - {reads: Waiting no Secret, status: {currentStatus: invalid, description: no Secret}}
    - {reads: Waiting generation 2, status: {currentStatus: valid, conditions: [Valid=True@1]}}
    - {reads: Ready, status: {currentStatus: valid, conditions: [Valid=True@2]}}
- object: operator.victoriametrics.com/v1beta1 VMAgent
  steps:
    - {reads: Waiting failed, status: {updateStatus: failed}}
    - {reads: Ready, status: {updateStatus: operational}}
- object: operator.victoriametrics.com/v1beta1 VMRule
  steps:
    - {reads: Ready rejected, status: {updateStatus: failed}}
- object: grafana.integreatly.org/v1beta1 Grafana
  steps:
    - {reads: Waiting bad config, status: {stage: config, stageStatus: failed, lastMessage: bad config}}
    - {reads: Ready, status: {stage: complete, stageStatus: success}}
- object: grafana.integreatly.org/v1beta1 GrafanaDashboard
  steps:
    - {reads: Unknown NoMatchingInstance, status: {conditions: [NoMatchingInstance=True]}}
    - {reads: Waiting ApplyFailed, status: {conditions: [DashboardSynchronized=False ApplyFailed]}}
    - {reads: Ready, status: {conditions: [DashboardSynchronized=True]}}
- object: flink.apache.org/v1beta1 FlinkDeployment
  steps:
    - {reads: Waiting FAILED, status: {lifecycleState: FAILED}}
    - {reads: Failed ROLLED_BACK, status: {lifecycleState: ROLLED_BACK, jobStatus: {state: RUNNING}}}
    - reads: Waiting RESTARTING
      spec: {job: {}}
      status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY, jobStatus: {state: RESTARTING}}
    - {reads: Ready, spec: {job: {}}, status: {lifecycleState: STABLE, jobStatus: {state: RUNNING}}}
    - {reads: Ready, status: {lifecycleState: STABLE, jobManagerDeploymentStatus: READY}}
- object: sparkoperator.k8s.io/v1beta2 SparkApplication
  steps:
    - {reads: Unknown no controller}
    - {reads: Waiting SUBMISSION_FAILED, status: {applicationState: {state: SUBMISSION_FAILED}}}
    - {reads: Failed out of memory, status: {applicationState: {state: FAILED, errorMessage: out of memory}}}
    - {reads: Ready still running, status: {applicationState: {state: RUNNING}}}
- object: minio.min.io/v2 Tenant
  steps:
    - {reads: Waiting red, status: {currentState: Initialized, healthStatus: red}}
    - {reads: Failed not controlled, status: {currentState: Statefulset not controlled by operator}}
    - {reads: Ready, status: {currentState: Initialized}}
- object: ceph.rook.io/v1 CephCluster
  steps:
    - {reads: Waiting HEALTH_ERR, status: {phase: Ready, ceph: {health: HEALTH_ERR}}}
    - {reads: Ready HEALTH_WARN, status: {phase: Connected, ceph: {health: HEALTH_WARN}}}
- object: ceph.rook.io/v1 CephBlockPool
  steps:
    - {reads: Waiting Failed, status: {phase: Failed}}
- object: flagger.app/v1beta1 Canary
  steps:
    - {reads: Failed analysis failed, status: {phase: Failed, conditions: [Promoted=False Failed analysis failed]}}
    - {reads: Waiting Finalising, status: {phase: Finalising}}
    - {reads: Ready awaits approval, status: {phase: WaitingPromotion}}
    - {reads: Ready, status: {phase: Initialized}}
- object: cluster.x-k8s.io/v1beta2 Cluster
  steps:
    - {reads: Waiting Provisioning, status: {phase: Provisioning, conditions: [Ready=True]}}
    - {reads: Ready, status: {phase: Provisioned, conditions: [Available=True]}}
- object: cluster.x-k8s.io/v1beta2 MachineDeployment
  steps:
    - reads: Waiting upToDateReplicas is 1
      spec: {replicas: 2}
      status: {phase: Running, replicas: 2, readyReplicas: 2, upToDateReplicas: 1}
    - {reads: Ready, spec: {replicas: 2}, status: {phase: Running, replicas: 2, readyReplicas: 2, updatedReplicas: 2}}
- object: apps.kruise.io/v1alpha1 CloneSet
  steps:
    - {reads: Waiting not set}
    - {reads: Waiting readyReplicas is 1, spec: {replicas: 2}, status: {observedGeneration: 2, readyReplicas: 1}}
    - reads: Waiting updatedReplicas is 1
      spec: {replicas: 2}
      status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, updatedReplicas: 1}
    - reads: Ready partition
      spec: {replicas: 2, updateStrategy: {partition: 50%}}
      status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, updatedReplicas: 1}
    - reads: Ready
      spec: {replicas: 2}
      status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, updatedReplicas: 2}
- object: apps.kruise.io/v1alpha1 DaemonSet
  steps:
    - {reads: Waiting numberReady is 0, status: {observedGeneration: 2, desiredNumberScheduled: 1}}
- object: rollouts.kruise.io/v1beta1 Rollout
  steps:
    - reads: Ready paused at a step
      spec: {strategy: {canary: {steps: [{pause: {duration: 5}}, {pause: {}}]}}}
      status: {phase: Progressing, canaryStatus: {currentStepState: StepPaused}}
    - reads: Waiting Progressing
      spec: {strategy: {canary: {steps: [{pause: {duration: 5}}]}}}
      status: {phase: Progressing, canaryStatus: {currentStepState: StepPaused}}
    - {reads: Ready paused, spec: {strategy: {paused: true}}, status: {phase: Progressing}}
    - {reads: Ready, status: {phase: Healthy}}
- object: kubevirt.io/v1 VirtualMachine
  steps:
    - {reads: Ready stopped, spec: {runStrategy: Halted}, status: {conditions: [Ready=False]}}
    - {reads: Ready stopped, spec: {runStrategy: Manual}, status: {printableStatus: Stopped, conditions: [Ready=False]}}
    - reads: Waiting Ready=False
      spec: {runStrategy: Always}
      status: {printableStatus: Stopped, conditions: [Ready=False]}
    - {reads: Waiting ErrImagePull, status: {printableStatus: ErrImagePull}}
- object: kubevirt.io/v1 VirtualMachineInstance
  steps:
    - {reads: Failed Failed, status: {phase: Failed}}
- object: cdi.kubevirt.io/v1beta1 DataVolume
  steps:
    - {reads: Ready PendingPopulation, status: {phase: PendingPopulation, conditions: [Ready=False]}}
    - {reads: Waiting ImportInProgress, status: {phase: ImportInProgress}}
- object: gloo.solo.io/v1 Upstream
  steps:
    - {reads: Unknown no controller}
    - reads: Waiting no such host
      status: {statuses: {a: {state: Accepted}, b: {state: Rejected, reason: no such host}}}
    - {reads: Waiting state is 3, status: {state: 3}}
    - {reads: Ready, status: {statuses: {a: {state: 1}}}}
- object: policy.open-cluster-management.io/v1 ConfigurationPolicy
  steps:
    - {reads: Ready violation, spec: {remediationAction: inform}, status: {compliant: NonCompliant}}
    - {reads: Waiting NonCompliant, spec: {remediationAction: enforce}, status: {compliant: NonCompliant}}
- object: k8s.mariadb.com/v1alpha1 Backup
  steps:
    - {reads: Failed JobFailed, status: {conditions: [Complete=True JobFailed]}}
    - {reads: Ready, spec: {schedule: {cron: "@daily"}}, status: {conditions: [Complete=False CronJobScheduled]}}
- object: karpenter.sh/v1 NodePool
  steps:
    - {reads: Waiting no Ready}
- object: karpenter.sh/v1beta1 NodePool
  steps:
    - {reads: Unknown no controller}
- object: kyverno.io/v1 ClusterPolicy
  steps:
    - {reads: Ready, status: {ready: false, conditions: [Ready=True]}}
    - {reads: Waiting no Ready, status: {ready: false}}
- object: serving.kserve.io/v1beta1 InferenceService
  steps:
    - {reads: Ready stopped, status: {conditions: [Ready=False, Stopped=True]}}
    - reads: Waiting BlockedByFailedLoad
      status: {modelStatus: {transitionStatus: BlockedByFailedLoad}, conditions: [Ready=True]}
- object: clickhouse.altinity.com/v1 ClickHouseInstallation
  steps:
    - {reads: Waiting Aborted, status: {status: Aborted}}
- object: clickhouse-keeper.altinity.com/v1 ClickHouseKeeperInstallation
  steps:
    - {reads: Ready, status: {status: Completed}}
- object: pxc.percona.com/v1 PerconaXtraDBCluster
  steps:
    - {reads: Waiting not set}
    - {reads: Ready paused, spec: {pause: true}, status: {state: stopping}}
- object: psmdb.percona.com/v1 PerconaServerMongoDB
  steps:
    - {reads: Ready, status: {state: ready, conditions: [error=True]}}
- object: mongodbcommunity.mongodb.com/v1 MongoDBCommunity
  steps:
    - {reads: Waiting Failed, status: {phase: Failed}}
- object: postgres-operator.crunchydata.com/v1beta1 PostgresCluster
  steps:
    - {reads: Waiting not set}
    - reads: Waiting readyReplicas is 0
      status: {instances: [{replicas: 1, readyReplicas: 1, updatedReplicas: 1}, {replicas: 2}]}
    - reads: Ready
      status: {instances: [{replicas: 1, readyReplicas: 1, updatedReplicas: 1}, {replicas: 2, readyReplicas: 2, updatedReplicas: 2}]}
- object: velero.io/v1 Restore
  steps:
    - {reads: Failed PartiallyFailed, status: {phase: PartiallyFailed}}
    - {reads: Waiting FinalizingPartiallyFailed, status: {phase: FinalizingPartiallyFailed}}
- object: tekton.dev/v1 PipelineRun
  steps:
    - {reads: Failed Succeeded=False, status: {conditions: [Succeeded=False]}}
    - {reads: Ready not to be started, spec: {status: PipelineRunPending}, status: {conditions: [Succeeded=Unknown]}}
- object: ray.io/v1 RayCluster
  steps:
    - {reads: Ready, status: {state: ready, observedGeneration: 1}}
- object: ray.io/v1 RayService
  steps:
    - {reads: Waiting UpgradeInProgress, status: {serviceStatus: Running, conditions: [UpgradeInProgress=True]}}
- object: ray.io/v1 RayJob
  steps:
    - {reads: Failed ValidationFailed, status: {jobDeploymentStatus: ValidationFailed}}
    - {reads: Unknown Running, status: {jobDeploymentStatus: Running}}
- object: s3.services.k8s.aws/v1alpha1 Bucket
  steps:
    - {reads: Failed ACK.Terminal, status: {conditions: [ACK.Terminal=True]}}
    - {reads: Waiting ACK.Recoverable, status: {conditions: [ACK.Recoverable=True]}}
    - {reads: Ready, status: {conditions: [ACK.ResourceSynced=True]}}
- object: storage.azure.com/v1 StorageAccount
  steps:
    - {reads: Waiting no Ready, spec: {azureName: a}}
    - {reads: Unknown no controller}
- object: sql.cnrm.cloud.google.com/v1beta1 SQLInstance
  steps:
    - {reads: Waiting UpdateFailed, status: {state: FAILED, conditions: [Ready=False UpdateFailed]}}
- object: core.cnrm.cloud.google.com/v1beta1 ConfigConnector
  steps:
    - {reads: Ready, status: {healthy: true}}
- object: secrets.hashicorp.com/v1beta1 VaultStaticSecret
  steps:
    - {reads: Waiting lastGeneration is 1, status: {lastGeneration: 1}}
    - {reads: Waiting SecretSynced=False, status: {lastGeneration: 2, conditions: [SecretSynced=False]}}
    - {reads: Ready, status: {lastGeneration: 2}}
- object: kueue.x-k8s.io/v1beta2 ClusterQueue
  steps:
    - {reads: Waiting FlavorNotFound, status: {conditions: [Active=False FlavorNotFound]}}
    - {reads: Ready stopped, spec: {stopPolicy: HoldAndDrain}, status: {conditions: [Active=False]}}
- object: kueue.x-k8s.io/v1beta2 LocalQueue
  steps:
    - {reads: Ready takes no work, status: {conditions: [Active=False]}}
- object: datadoghq.com/v1alpha1 DatadogMetric
  steps:
    - {reads: Ready no value yet, status: {conditions: [Error=True, Valid=False]}}
- object: datadoghq.com/v2alpha1 DatadogAgent
  steps:
    - {reads: Waiting ReconcileError, status: {conditions: [DatadogAgentReconcileError=True]}}
- object: solr.apache.org/v1beta1 SolrCloud
  steps:
    - reads: Waiting upToDateNodes is 1
      spec: {replicas: 2}
      status: {replicas: 2, readyReplicas: 2, upToDateNodes: 1}
    - reads: Ready
      spec: {replicas: 2, updateStrategy: {method: Manual}}
      status: {replicas: 2, readyReplicas: 2, upToDateNodes: 1}
- object: nmstate.io/v1 NodeNetworkConfigurationPolicy
  steps:
    - {reads: Unknown no node, status: {conditions: [Available=False NoMatchingNode]}}
- object: jaegertracing.io/v1 Jaeger
  steps:
    - {reads: Waiting Failed, status: {phase: Failed}}
- object: k8s.nginx.org/v1 VirtualServer
  steps:
    - {reads: Ready Warning, status: {state: Warning}}
    - {reads: Waiting Invalid, status: {state: Invalid}}
- object: redis.redis.opstreelabs.in/v1beta2 RedisCluster
  steps:
    - {reads: Waiting Failed, status: {state: Failed}}
- object: services.cloud.sap.com/v1 ServiceInstance
  steps:
    - {reads: Waiting UpdateFailed, status: {conditions: [Ready=True, Succeeded=False UpdateFailed]}}
- object: eventing.knative.dev/v1 Broker
  steps:
    - {reads: Unknown no controller}
- object: messaging.knative.dev/v1 Channel
  steps:
    - {reads: Waiting no Ready}
- object: nvidia.com/v1 ClusterPolicy
  steps:
    - {reads: Unknown ignored, status: {state: ignored}}
- object: elbv2.k8s.aws/v1beta1 TargetGroupBinding
  steps:
    - {reads: Ready, status: {observedGeneration: 1}}
- object: autoscaling.k8s.io/v1 VerticalPodAutoscaler
  steps:
    - {reads: Ready, status: {conditions: [RecommendationProvided=False]}}
- object: traefik.io/v1alpha1 Middleware
  steps:
    - {reads: Ready}
- object: metallb.io/v1beta1 IPAddressPool
  steps:
    - {reads: Ready}
- object: secrets-store.csi.x-k8s.io/v1 SecretProviderClass
  steps:
    - {reads: Ready}
- object: trust.cert-manager.io/v1alpha1 Bundle
  steps:
    - {reads: Waiting no Synced}
- object: trainer.kubeflow.org/v1alpha1 TrainJob
  steps:
    - {reads: Unknown not finished}
    - {reads: Failed Failed=True, status: {conditions: [Failed=True]}}
- object: promoter.argoproj.io/v1alpha1 GitRepository
  steps:
    - {reads: Waiting no Ready}
- object: work.karmada.io/v1alpha2 ResourceBinding
  steps:
    - reads: Waiting Unhealthy
      status: {aggregatedStatus: [{health: Healthy}, {health: Unhealthy}], conditions: [FullyApplied=True]}
- object: core.humio.com/v1alpha1 HumioView
  steps:
    - {reads: Waiting NotFound, status: {state: NotFound}}
- object: k8s.keycloak.org/v2alpha1 Keycloak
  steps:
    - {reads: Waiting HasErrors, status: {conditions: [Ready=True, HasErrors=True]}}
- object: trident.netapp.io/v1 TridentBackendConfig
  steps:
    - {reads: Waiting Lost, status: {phase: Lost}}
- object: argoproj.io/v1alpha1 Experiment
  steps:
    - {reads: Waiting not set}
    - {reads: Ready still running, status: {phase: Running}}
    - {reads: Waiting Running, spec: {analyses: [{requiredForCompletion: true}]}, status: {phase: Running}}
    - {reads: Failed Inconclusive, status: {phase: Inconclusive}}
- object: argoproj.io/v1alpha1 ApplicationSet
  steps:
    - {reads: Waiting ErrorOccurred, status: {conditions: [ErrorOccurred=True]}}
    - {reads: Ready, status: {conditions: [ErrorOccurred=False, ResourcesUpToDate=True]}}
- object: argoproj.io/v1alpha1 Workflow
  steps:
    - {reads: Unknown not finished, status: {phase: Running}}
    - {reads: Failed Error, status: {phase: Error}}
- object: argoproj.io/v1alpha1 Sensor
  steps:
    - {reads: Waiting Deployed=False, status: {conditions: [TriggersProvided=True, Deployed=False]}}
- object: external-secrets.io/v1 SecretStore
  steps:
    - {reads: Unknown ValidationUnknown, status: {conditions: [Ready=True ValidationUnknown]}}
