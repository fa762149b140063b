# KEDA

# controllers/keda/scaledobject_controller.go, pkg/scaling/executor: Ready also drops while a trigger has no metrics,
# which is normal for new pods and does not hold up an autoscaler either.
- kind: [ScaledObject, ScaledJob]
  cases:
    - {when: condition=Paused, say: paused}
    - {when: [condition=Ready, condition=Fallback], say: <seen>}
    - when:
        at: '.status.conditions[?(@.type=="Ready")].reason'
        like: ^(TriggerError|PartialTriggerError|HPAMetricsUnavailable|ScalingDegraded)$
      say: not scaling yet; <seen>
  ready: condition=Ready

# apis/keda/v1alpha1/triggerauthentication_types.go: the status only lists who uses it.
- kind: [TriggerAuthentication, ClusterTriggerAuthentication]
  exempt: [{when: []}]
