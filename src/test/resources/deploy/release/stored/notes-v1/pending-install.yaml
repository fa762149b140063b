apiVersion: v1
items:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxWFczUGFPQlQrSzR6M29TK2g5V1ZKYW1iMklUaXhnWUt6a0dCak41Mk9MQnZiUkpJOVNEYVhUUDc3SGhtU2tHN1NaaThQREpaMEx0KzU2dWhlWVlnbVNsZFpLU2RLemhhRjByMVhGdm1LaSs5eFVwSmltOFJ3cUt2NldWdlYycXArbzU1Mk8wYlgwRDZxbXRveHRNNW5MUVJPZ3Y0aFE1eVFSRFNrellMalZWNkt2R0N3TVdDNXlCRnA1WXdMUkVpclluR3lXcU10RU1LR3FEalFsQW1MYzVhMkR6VEt3NG1DTTdRU0VqMU5CSXFSUVBMN1lOeis3RVNwa3hYZkt3RTRIMVhZUVdYdVBXM1d1aFJFQ255bmRGbEZ5SWtpRWxvU0pCTFErZlZKMnRQbUoxeXdSWjVTVkxZTGtTV3JqMXRFaWJTbjBhNGtCaGNEaDlDQjFmRURmNk9GODNFVkdkTWluQS9TeFZ6OUVzeDdwVWU5TGRaSkhTMkxORjVlZmtFNnFjS0xJcDNvWmhWU3dtNThlMjFSamNTT2ZSZk1wOWxWM2p1THFDM0NteUlGK2VtSWhGblU5d2plZHVyWXlRak9lNmFVSFRxMkdqUTArM1BncStQNWNMZVlsR2ZKVmsxRHYzTTM2R3VtbGY3eEJ4ajlVOXQ0SWdRNG0vOWczbitGajNWUGpSMmdOMXpUb3RNc2RpNVBCMzJoTjY2Qzg2RWh6bzVkRjFPYngvNU11bzR0SnNVYnNQZEpTQk1tMm5IMGpvQ0V6dXZCZ1BVYWIwMTlQQ2xYQ0p3RnlDL0RlWTlIQmhIZ1BQVXRxMEpuYUZyTVhZZisrTlRLejZXVlBQUmROVElHMGpvQjlFdDB1Y2tDNm5HOGd3RHA5aHBmN1BuQXFuVFFuNUlJOUFBZHVVcGhiWjJua2UrcGdmL2tJUjc0UXhMMXgvSTd3LzN6MDRFenphVU5rbmJRZjlhOVg0YzFKSUFBVzA4SHRqakNDUWx5dlU2eDA5aThpeDJ2aXUwRDdjd0ZIVVJJdXdKOWt5RmZ1d3A4VFNaUlkrOWlyc1ZQOGgyM2p0Z1VhRG9Fc3lPOThCdGQ5Nm9EbndCNTFmSFp3T3FWa1c4emlTVnl6Q1hFbzRnTVY3MWF6dGJqaS9NNllONHU4WWQxY2xGc2Z1QWpFUXRlMkRLejF1aytPendIVTdQQkRYNWZZdXFwMTdyWG1WR1BIc2NJOURIay84NEhqaUNKekVUSDNtRWpyakdkbW8xdFRKd0JkaExSU1pNYnY4dzBUb3IxTzNJTk9YWVZicUZBSjJXR0hlS0hVSkRJTnl2QUJuSHM3VVpHc0xHb0tFSHY2ZUJ5U3JDenFSUHdYOFFtWDM3SWdVZS83c0FXQStUdElJN0xKbC82TG9uZ08zYk1iV096RDNIV3MvSGZjcWJ2UWk3SC96N25qdm1CSGhzOUVqVDUvRElmanVNRVdNb29YNmVRVDFtb3owNEhWc3dqM2MwaUo2dXhNVGwxYjg3WFk4dk00N25iQ2FqNSs5WHlrbzJzM2piMDdidEdudUZPSUw3NXZ2bE5sOWgyNjBBWEpMNlE2MTZOR2ZqdEl0MUFETTA1eEcwZkE2OEtMZW56dHpyR3NvamFPRXZ3M1h1NkJRVUxyRmNqbURlVmJiM29HRjhpZmZBaWNqS1RINzBCVVNHQnpxRnFlMWxFWmZ1MlZTbHIzeFV5aUtKYVlUMnRrV1BXYUNmN1lVOTZTWUJzcUZhYlI5Wm1MU3RtTlBmV29USE1RbWNtdlZXRS9rYU1tRnVNOUt5T2RDNUNCem9RUkhZMDc5V1JRNVl5NHh1Wlc0MUNWVUozbXI3b1dBRzFsMGczYVhpM2dRb2w2bFYrdnBiNzBDRUVaQ1RZTVR0VWVXK2ZkYkxhcUNjeGJXUDdXY2NOOVhTNDZ2aVBIZUoveUlobHBHdlFVUm9mUjBOZFhuRXVHV3IvSk9xbHZQVzVnT3F0QzFMUkJCT1UwN1lNL1grNE5JNnZ3TmxQR3V2Ymx3Y1VLOGg5TGlaN0dlamVEcXRhRFdIY1NYT2htV1doSFc4UmhQUkc3eXhEVCtXRC9wQmczZFF3ZFVtVFBnYXM1ekFWR05OZEV4NWpDczF0MzJ6SHM3aVVCZksrSnNjVHZFcEVteFJwenY0dnh4dzY4MXRPMkhmbmpzeEpGVlBnVVorNjBEcVl1N3RZTjdkU1RqTWY5SWRRTzlOZTFPOFZ3YXlqUmRmbkcxZU9RTmZ4S3daK2d3a1FrVXBPYy92eGprUGRVL1M0V3VUazhVak9rODM4STRmSURESDRGNnNxT1ZHYU9RK01iMFprNVNCUDZXckFRQkhMRnduc2RwVjJ1MzNMZm10ZEY5VUtKOTFXTTM1Kyt2blllTXVlUjlGdXE5WnUyVjNPNG03TGFtakhxTHhsajROdHQzVXY0OVJ0TlNBZWJ0bGhzOEhTYllGU0RwdnZ4dkJpdlBzM01CNEYvQTNKQiszRHI0RzhkbzIrUklIS2tuOTZobkx4eFBBYUZoQUJPbm1aNE80dGF3RTJrbUJScklDQUlvR3pFWW9Td21FRlFnL1VENUx1RVUvRDFHb2R5U1Z2Y0lCc3FhUjFENTRVS0dlQXR0djZlb0JCWWVPa2xWT1VTamZBaXdLUnJPQ2kyMUZWOVZOVThXMVViTHJhaDVQV0trSHdrRWs0LzNOVlJFQjdMM0I1RFErUVJNQjNXYXpnNzdQMjhQRHdEWFFlUDJDMGs2WldlWW13TEZqcG91WTFVNUx0ZHdDZkZmSnB4VGxTSHY0Q3BoalBTZUlOQUFBPQ==
  kind: Secret
  metadata:
    annotations:
      deploy/heartbeat: "2027-01-02T06:53:31.046343698Z"
      deploy/holder: pid 14918, run 618ba108f78b34bd
    creationTimestamp: "2027-01-02T06:53:31Z"
    labels:
      createdAt: "1798872811"
      name: r
      owner: helm
      status: pending-install
      version: "1"
    name: sh.helm.release.v1.r.v1
    namespace: apps
    resourceVersion: "615"
    uid: 6f478994-7a62-461c-88e0-06687fddca03
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    value: ours
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:31Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: first
    namespace: apps
    resourceVersion: "616"
    uid: bb9597c6-1f42-4677-982b-d61c8cc53c69
- apiVersion: v1
  data:
    value: "1"
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:31Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: settings
    namespace: apps
    resourceVersion: "617"
    uid: 3f2bae2b-cbc4-4a8f-be19-4b67039ea860
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:31Z"
    generation: 1
    labels:
      app.kubernetes.io/managed-by: Helm
    name: slow
    namespace: apps
    resourceVersion: "630"
    uid: c423cd9f-8a92-46e8-a501-4fd3e02df1e6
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
    - lastTransitionTime: "2027-01-02T06:53:31Z"
      lastUpdateTime: "2027-01-02T06:53:31Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2027-01-02T06:53:31Z"
      lastUpdateTime: "2027-01-02T06:53:31Z"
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
