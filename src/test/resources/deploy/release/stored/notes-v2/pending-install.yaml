apiVersion: v1
items:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxWFczT2lTQlQrS3hiN01DOXhCakFtQTFYekVFbEFIU1dyaVNCc3RyYTZHd1JNZDBOSmc1ZFUvdnVlUnBPWTJXUTJlM213cEp2VDUvWjk1L1RoUWVHSXhZcXBySlFUSmVPTFhERWZsRVcyS3NVZlVWelFmQnRIOEZKWDlmTzJxclZWL1ZZOU03dW41dW5YejZxdXF1ZGZWZjAwaEpNVS9jTURVVXhqMFlnMmk1S3Nza0prT1llTkFjOUVobWdyNDZWQWxMWXFIc1dyTmRxQ0lHeUlxZ1NaSXVaUnhwUDJRVVo1UEZGSWlsWkNlczlpZ1NJa2tIdytCTGQvZDZMVThhcmNHOUUrcTU5VjJFRkY1ajF2MXJwVVJITnlyNWk4b3ZSRUVURXJLQkl4MlB6dFdkdno1aGVTODBXV01GUzBjNUhHcTg5YnhLaU1wN0d1eEoxU0RCektCbGJYRC95TkZzN0hGZTVNODNBK1NCWno5WHN3N3hVZTg3WkVwelZlNWttMHZQcU9kRnFGbDNreTBZMHFaSlRmK3ZiYVlocU5IUHMrbUUvVDY2eDNqcGt0d3RzOEFmM0ppSVlwN251VWJMdDE1S1NVWkQxRDZnNGRXdzBhbWYxN09GZEg4K0Z1TVNuTzQ2MmFoSDczZnREWERDdjU5ZzJDL21sc1pTd0VKTHY4SWJ6LzZqN1JQVFZ5UUw3akdoYWJwcEZ6ZFRib0M3MUpGYndmZHNUNWNlb2lacGVSUDVPcDQ0dEovbzdiZXhLeW1JdDJoRDhBU09pOERRYXMxMlJyNk9OSnNVS1FMUEQ4S3B6M1N0eWhBcEtudmhkVjZBd05pN3ZyMEIrZldkbUZqTElNZlZmRm5ZR01Ub0Q4RWwxdDBvQjVKZGtCUUxxOUpwZjdjeEJWTXVoUEtRWTdJRWV2RTFoYkZ3bjJQVFh3bnpOVUJ2NlE0djVZUHFla2YzRTJjS2FaakVIS0R2b3Z0dmZyc0FZQ0NJajFiR0NMSXorQklEZnJoRGhOekx2SThhcklQc2pPWExCQmhZd3IwRGNwOHJYcndOY2tpWnA0RjNNdGV0YnZ1RFhtVTVEcFVzS1A3TUp2ZE5PckR1Y0U2S3VPM3cyc1hvRjltMHRmc0dNc0FZOGNkMXoxZWpsYmp5OHY2b0I3dTlnZjF2Rmx2dm5oSE1VOGVCWEx6Rm9uZTNaNERtRkc0emZrZlVtWXA5N29YbmZHUEhhTUVkamp5RDh0QjQ2Z3NXU2lZKzlJSjZvSm14cE5iRnljZys4VXMwbkRqYjlsV2tuejlRZTRoaHk3Q3JkUW9KTWlKUTcxUXloSTVCc1YrQVk0OW5halRyQ3htQ2pBN3RuZ2FrcUpzNmxqeUIvbWsrOC9jT0Fwcnp1SXBRUDZkb0Rqc3VGTDM2VVluaVBIMkRZeCs0Q3pubzcvd3BtK0MxeU8vajNuanMrRFBPbjBhTkR3K1RVZmpuRUNYd3FjclJQZ1V4cnFzN09CRlpWWWQxUHNwRFhwVE03YzI0djEyREt5YU81MkEyYWNYaSt2K01qcWJVUGZ2bS8wZGR3SjRKdnRtOTkwU1d5M0RuUkJvMHU1N3RXRVE5NHVrdzFnYU13QnR6MEdYaFZhTXVmdmRZeGxqdHNramNuOVI3b0Znd2lzTnhITW1zcTJYbldNNzFnZnZFSk9NdmtwRzRBS0RmUVNxcmFYWWliYnQ2MUtYZnV1a0FLS2FrWDBwRWFPVWFPZDdJYzltU1VCdXFGYTdSSmJtN1dzbU5IY1c0ZWRZUm82TTVtdFBQUTNZc1RkZktTbk5kWkxFVHJRZ1FEWjBieFhZNGN1SmVNYm5WdU5RVlZDZDVxKzZsZ0JzNWRJTjFoNHY0RUtwZXAxZHJHVys5QWhCREFTNHBnZHFyeTNaNTJzTnVaSm43YVIvV0xqbG5rNlhIWGxqeDNpZjJERUV1c2FkSlFteDNpb3l5dk9wVVB0bjZCZXlGdS9GRkM5ZFU0ckZoT0tNdGFXMFArSFMrUDRDcHo5cExHK2YzbEFzWUxlbDJLeWw0SHU3WWlxMVFEalRvWUx6U3dON1dpTEFOSmJ2YnNNUGJVYzlJZVU2SVpHbUVzYituUmdQWWVwb0RQZE5mQjBwdERjOXMxMlBJc0tXU0FmYTNKbFRGYXhhTk04eWZqL2xaaERaMzR2Q2Z2dTNKV2NWQW1ETStwekYxb0hjM2NYNmNaVzZtbm1nLzRRYW1mYXcvMWVIc3k2R3I2NTJMaHlCTHFKM2dqd2Q1Z0FFYTNrTkxjZjcwcW9lNGFlVm91TVByMlM4MlF6LzhnaE1rVWMvc1dxaWsrVVpzNkQ0SnNSV1Rub1Uwd05EakRFczBVTXU2YlNicmZ2K0MrdG03eGFrZGhzTmVQbmw1K1BqWGY4WlJRMVc3VjJ4Kzh6SHBrdHE1RWRvK0tPUHcyMlp1dEI0bVMyR2ljZTcvaGhzL0hGYklIUkVqWS83TU9yOGU3ZnVQR2s0QytlZk5JKy9iMGpiMTJqcjcxQVJWRitlWEhsOHZuQVc3NkFDckJaRmpFeDczZ0xmS014RWZrS0JCZ1NKQjBoSE5NU1ZxRDBJUDBvNVo3OGFRNjFXa2Q2NlRzblFMYzAwbnFBVEFxVWNmRFdiUDEyY0lQQnhra3JZeWlSYVlBdkNrVFR2QlJtVjFYVkw3Z3F0empmbU5xbms5WXFSdkFoRTVmbHI2c2NnK3lESU1VTmZJREVBcDZMZkFWL1g3WEh4OGZmd2VieEI0eDIwdFJxV1NBaUMxYW1TSG44RTV6MDROck5EUUFB
  kind: Secret
  metadata:
    annotations:
      deploy/heartbeat: "2027-01-02T06:54:48.062308871Z"
      deploy/holder: ana on runner-7 [pid 16964, run e18a56c8ecc3891]
      deploy/notes: H4sIAAAAAAAA/yWNQQ7CIBBF7zJrapAWIbPzDq40LsYwmCakQwDtovHuYl2+n/fyN3hzqbMsgEZBbfRkQKCc08wBFLyWIPRIfYyUKu9KaRzOrWtGGzfo46DNRZ/QTji5g/ejHb217trrKL0HvN0VJI5Nfl9/zFTrKiXs+PkCV6MgnoYAAAA=
    creationTimestamp: "2027-01-02T06:54:48Z"
    labels:
      createdAt: "1798872888"
      name: r
      owner: helm
      status: pending-install
      version: "1"
    name: sh.helm.release.v1.r.v1
    namespace: apps
    resourceVersion: "992"
    uid: 7261c022-f7af-4ddf-885a-6084f2aaa5ba
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    value: ours
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:48Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: first
    namespace: apps
    resourceVersion: "993"
    uid: 30425fed-5d84-4fc3-afcb-875a99f515aa
- apiVersion: v1
  data:
    value: "1"
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:48Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: settings
    namespace: apps
    resourceVersion: "994"
    uid: d6683194-1e3f-4a1e-a5be-03d044fae66b
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:48Z"
    generation: 1
    labels:
      app.kubernetes.io/managed-by: Helm
    name: slow
    namespace: apps
    resourceVersion: "1007"
    uid: fd15f4b2-0bb3-4270-bb93-e4d54de1cd36
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: slow
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: slow
      spec:
        containers:
        - image: localhost:5000/busybox:1
          imagePullPolicy: IfNotPresent
          name: main
          readinessProbe:
            failureThreshold: 3
            periodSeconds: 10
            successThreshold: 1
            tcpSocket:
              port: 81
            timeoutSeconds: 1
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - lastTransitionTime: "2027-01-02T06:54:48Z"
      lastUpdateTime: "2027-01-02T06:54:48Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2027-01-02T06:54:48Z"
      lastUpdateTime: "2027-01-02T06:54:48Z"
      message: ReplicaSet "slow-5bcfb7c945" is progressing.
      reason: ReplicaSetUpdated
      status: "True"
      type: Progressing
    observedGeneration: 1
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
kind: List
metadata:
  resourceVersion: ""
