# AWS Load Balancer Controller

# kubernetes-sigs/aws-load-balancer-controller, controllers/elbv2/targetgroupbinding_controller.go: it puts off a
# binding whose targets are unchanged, and its generation with it.
- kind: TargetGroupBinding
  exempt:
    - {when: 'jsonpath={.status.conditions[*].status}=False', then: unverified}
    - when: []
