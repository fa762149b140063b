apiVersion: v1
items:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxV1czT2JPaEQrS3g3T1ExL2lGa1R0Rk0vMElaQ0FjV3d5ZG1Jd25KdzVnd1FHSEFrWUkvQ2wwLzkrVmpnWEoyMTYwc3VEWnl4cHRkcHZ2MitYL1NMbElZdWxnYlNXVHFRc1h4YlM0SXUwek5ZVi96ZUtTMXJzNGdnT2tZeE91N0xTbGRHTjNCLzBQZzU2bjk0clN1OVQ3NVBTVndPNFNjT2Z2QkRGTk9hdGFidW95RG9yZVZia3NHSG5GUThwN1pDQ2xjSUlER0NEMXhXY1BUN3g5VVFpYWJqbUlsd1c4ekFLZVNqKzM2TTVuSjFJVGJ5dURsNlY5L0o3R1hiQ01uTWZOeHNrSE5HQzNFbUR2S2IwUk9JeFBCcnlHQjc3KzlIYjQrWUhVdVRMTEdGaDJTMTRHcS9mNzBKR0JZRDJkU2xXSzI1YmxObEd6L085clJJc0pqVldaMFd3c0pQbFFyNzBGM3JwTW5kSEVHM3dxa2lpMWNWbGlHZ2RuQmZKRkdsMXdHaCs0NWtiZ3lrMHNzdzdmekZMcnpMOUZET1RCemRGQXY2VE1RMVNQSFFwMmZXYXlFb3B5WFJOK0E0c1UvWmJtOE01M0d1aXhXaS9uSmFuOFU1T0FxOTNadzhWelVnK2Z3YlFQOFJXeFp4bmVWSzlnUGU3NFJQa3lwRUY5cXFqR1d5V1J0WkYzeDV5MUtZS3prY3FQejFPWGNUTUt2TG1Jblg1Y2xxOEV2WkJFaXpPZVRmQ2J5QWtzTDVQQnF3M1pLZWh5YlJjaDVBc2lQd2lXT2dWVmltSDVNbXZvUXFza1dia3ppYndKbjBqT3hNb3E4QnpaS3phQWgwSCsxVjRzVTE5NWxaa0R3UWhjMFBPRC9jQVZXSVBaeFRETzJCSHJ4SllHMmNKOWx6Wjl4NHpWUG5laU9MaFJQeFB5ZkNzYjF1elRHQVF0dmJ3NmUzRE9taEFBQnl3OW0yVEg4VUpBcm5lSk1ScU1lOGp5NjBqODk1MjdzQWJsQXRjUHRxbW9hZGMrWjRpUk5UaVhTNlU2TkcvNVRRNG40Rk5qNUw4NkYzNGphLzErdjRlQjMvMThabHQ2Q1gyekZ6RWdpMXRCWHdVV0hYa3E5VjhNemsvYS96YzNjZmVxSW5QaSsyTGV4VG4vak1zYzJPVEhOVGhXb1JwYmR5UTl4VmhybnlOM042Y3VleVlJM2d2RDcyUGxXMXhHZ3NsV3VhZXFGRkQyRXhyc2VYOEZHS25tRTFiYmZ5djBpcGFiTjZndGRBeTYyQUhCVG90VTJKUkw0Q0NERDJ0aHRpQVIzMC9WdjJ0d1hnSjcvYnRpeGtsMXJhSklYODRuMTYrME1CRFh2ZUFSUVYvZStCeDFlcGw2RkFNL3lOTDI3V1lQZUFacFpOdk5ETjBRTXZScjJ2dStEN1lFMVduZnF2bjUzbzQ1Z2xpS1hHMlNVQlBhWURtZmR1SUtveWNGRnRwUTlScDM3azUyMHdNTFlzV1RzOW4yc2VyMVVVK052UmQ0SmwzclQvVm1RSy8yYUg1elZiRWRCb2ZjUnFkaTdYZWtCenlkcDVzZ1VOdEFid2RPSERyd0JBNWY2MWpyQXJjSldsTTd0N1NMUmdnTUw3TFlOWld0dkdzWTF4aVpEOWpUaWo1SVJ2QUN2VlJCVldycDVpSjltM0t3dGVoSzZUQW9sd1RsRFNocFRYaFh2UkRYV1NKZzIrb1ZyUEN4bllqS21hOGNEZUJPa29EYXk2eVZRVGVsbzl6cHhpanRNR280b0VGSFFpWUhTLzBCbHQwSlJUZit0d3BES29TdXRQc1djZnltYmtLa2NhQ3V5MVVLSld2c3JPTjJJY093VUdSZ0dOK1grWDZRWFdpMnBncll0cEY1dE1iTjh4RjhLbXJYbmFJUDZDSUZVWUtkSlEyeDNpRXhDZk9vU1BsWjFndnhWZS80bEM5VFVGckZoTWFacXdycVArTmo4YnhKM0QrZzhiNitzY0RpaFg4UGhXVHVmS1J1eWV5MGdDTmV3RVhtbGthbU5FdUJFcHZVRzhWdUhKbEQwZVVJRTBoektHdGZGUllMMkFxVUdmN2xoNTFCczN0MEd3bjg2Z1VCZksySmxmRlpCM3pMaTJTTFA5VGlibnZ6SzhsNGRDZGUwS1RNbUZ3UjM3c1FodC80ZXdqcE8yRW4zWStHSTZnZG1ZNkh1cUZQKzhwK1BwczY0Z1I2RHI2RHNCL1lBSU1hUzJtdWNONFYwSGRzL0JodGN6b3c1R1lKOXY1Und5UjdXd0hnTnM1V0xyM0lRMFVNR0pobmkxajJCMUkzVzczTnYrcmMxM1VheElQT3UzSStlSEhvK0p0L2pSK0RqcU5jcHZmWlhrMDZCaXQ3U1FzYi9PSFlYYlErU0s0R1hUYUlMN2U1dmViYlN5RERqeGF3ZWFiWTNnMjB2MUtHQThPdm9ua25mSU85bzVuYmVXa2xWVlZoa1JvS3l6TFN2cjZIdzFjQXR4cERBQUE=
  kind: Secret
  metadata:
    annotations:
      deploy/notes: H4sIAAAAAAAA/yWNQQ7CIBBF7zJrakZSQGfnHbqqcYFhME1IIQzahfHuYl2+n/fy3/DiKktegbQCaf7BQOBLSQsHUPBcQ/b31Mfok/Cu1Mbh0rqmUbsBjwPqCS2ZkYw7nK07obF6nHsdc++BrjcFiWPLv68/Fi+y5Rp2/HwBiWG+oIYAAAA=
    creationTimestamp: "2027-01-02T06:54:58Z"
    labels:
      createdAt: "1798872898"
      modifiedAt: "1798872898"
      name: r
      owner: helm
      status: deployed
      version: "1"
    name: sh.helm.release.v1.r.v1
    namespace: apps
    resourceVersion: "1038"
    uid: a75e8eca-b018-49ca-ad03-3ff8841835b1
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxWFczT2JPQlQrS3g3Mm9TOXh5NlYyZ21mNkVKT0E3ZHFrZG1Jd2JEbzdrc0NBSXdFREFsOHkrZTk3aEozRTZTWnRkcmNQSGlQcDNNOTNqbzd1cFJTeFVPcEpoWFFpSmVreWszcjMwaklwU3Y1WEVPWTAyNFlCSEtxeWV0cVdsYmFzM3NqZFh1ZHpyM1AyVVZFNlo1MHpwYXY1d0VuUnJ4azZxdHlSOVRPOUt4aUNrSWE4SVcwV0pTbVNuQ2RaQ2h2ZmlqQkhSWkpHclNxUENoU0VRRkZ5eEtzU0R2TXdEZUNvL1hqMGNDS1JHQlZjbU0xQ2pnTEVrZmcrZUxVL081SHFzQ2ozMHBXUDhrY1pkbENlT0UrYnRTb0UwWXpjU2IyMG92UkU0aUhMS2VJaDZQenpTZHJUNWllU3Bjc2tZaWh2Wnp3T2k0OWJ4S2h3cE5FdWhWckpoeFpsUTZQamV1NUc4UmVUQ211enpGOE1vK1ZDL3VvdCtybkRuQzFSYVkxWFdSU3NMcjhpbFZiK1JSWk5WYjN5R1UxdlhITnRNSVVHbG5ubkxXYnhWZEkveGN6ay9rMFdnZnhvVFAwWUR4eEt0cDA2c0dKS2tyNHVaUHVXS1hzTnpmNGMrT3BnTWRvdHAvbHB1SlVqMyszY0RRZUtia1Jmdm9EVFAvV3RERG1IWUpjL3VQZC96U2VxSXdjVzBHdTJickJaSEZpWDNlR0FxMDJvNEh5azhkUGowQVhNTEFOM0xrS1hMcWZaRzJidjBjZkNsTGNEL0k2RStOYnJ5WUQxbW14MWRUTE5Dd1RCQXNzdi9VVy94QnJsRUR6NUxhOThhNlFicWIzMjNVblhTTTZGbDZYdjJqTFdoc0k3RHZRcmRMbUpQZWFVWkFjSlVzMDF1ZGp6Z1ZmUmNEQ2pHUFFBSGIyS1lHMmNSOWgxWk05OWlsRHB1U09LQnhQeEhaUEJlWGRvelJMaGc2QWREcDUxNzlkK0RRRGc0R3QzYVBJak93RWcxK3VJV0kzUHU4Qnlxc0E4ME01dDBFRzU4TXRUTnpGeWxTdlBWUVNJR24rWEN5VjRrbS9aTlU1blFOT2hKRDNTQzcveGRiODY4SEdRVngyZkRZMStqbDB6RmJaZ1MxOUJQaktzMmZMVmFyNmVYSnpYWHVyc1FuZFVoeGZaNWdjK2lsUHZoUzl6WXgzdDBlRlloT21OM1JEM0ZXR09mSzA2blRsejJIR09RRitLM00vbDBPSTBGRWkwekIzUmdwcXdtZDc0bHZKVHNKMWlObTJ3OFV1a2xUUmJ2d05yeURJcmZ3c0ZPczFqWWxIWGg0SkVybDZCYlpESC9tNnNlUnVEOFJ6MGRvZVhNMHFzVFIxQy9IQTYvZm9EQmg3anVnTmZOSkMzZ3p5dUdyd01iSXJoTzdEMGJlT3pDM2xXNDhrL01ET3dBY3ZCZjhmY01UL1FFNjFQdlFiUEwvRnduQ2V3SmNmSk9nSTh4YjQ2N3c2Tm9NU3FIV01ycm9rMjdkbzM1K3VKb1NmQnd1NTRUUDk4dGJwTXgwWi82N3ZtWFNOUHM2ZVEzMlRmL0dZcll0cTFwM0lhWEloMXZ5WXB4TzBpMmtBTzlRWGtiWjhEcC9JTkVmTzNPc1lxdzIwU2grVHVQZDJDZ1FmR3F4bE1tc28yWG5TTXIxZ2R2c2ljUVBKak5DQXIxRk5McU5wK2pKbG8zNllzWk8yN1FneFpsQ3VpUmpXeTlCcnRSRC9zaXloeGtBM1ZhcGJZMkt4RnhZd1h6dHJYUnJGdnpVVzBNdC9kOEhGcVoyTTFyckZhY3QrQ0RnU1pIUy82TmJib1NpQytrYmxWR0ZRbGRLZlppNDdsTVhPRlZKMzVkeHVvVUNwZkplZHJzUThkZ2dNaXdZLzVvY3I3ZTlTSmFtT09zR2tibU04NmJwaWp3bFZYL3RnaGZnTWlWbGhWb0tNME1jWWpWVnh4TmgwcC95YnJ1YmoxU3c3VlcyZTBZaUdoS0dGdGtmci9jV2tjWDRIem56VFd0eThQS0ZhUSsxeE01c3BUblIyUmxSclN1QlB1UWpPTGZUUFlJa2pwamRwWitZNWNEZ2NqU2xSZEljeW1EWHcwV0M5Z0t0Qm11eVk5Mmd5YTI3N1pUdVpCTGdya2ZVMnVERWtSOGpiTm9pVDlYWUU1ZE9hM2dyRHZ6aDJCU1prdzRKR2Z1dERhVzlpN1FOVzNRazR6SHd4R1VEdXpQaDcwTTIvZVVmRDErY1lXSTlCMThJcUQzMkVDUkxRUzA5eCt2Q3VoN2hsNlhDMFQrbmdrNXNsbS9oRkRaSXhTK09kRkZaNUl6WndIemtOY3NqU1FEZ0tsbmdvY0RLWEpNaXhoQ0pYYTdmWnQra2ZyT3FzS0V2WmF6Zno1NmVkejQyMzZQSXYyV3JWeW05NGxhZEJyR1EzdEJPVzM2ZU5rMjJ2ZGkwVDFXbnNySG03VHcyNWpUSzhGV2t2WWZMY1JMd2E4LzJiSFhzQS9MUG1nZnZpMUlhOWRwQyt0UUhsZWZubzI1ZUtKNFRWYlFBVG9MUE9ROUc3VEZ0aEdROEt6QWdnWTRpUWVJeHpTRWxZZzlFRDlJT2dlN1dtWVdxMGp1ZlFORHBBdGxMVHVJWkljSlNsWTIydjllVENEd2NaSksyRW9FbUdBTndXaWNWYnlYa2VXNVUrNEtyYzQyL1NVRHlldElrVHdsQW5MOGx1UllhQzk1eVMvaGlkSXlPRTd6d3I0TzFNZUhoNitnODdqSjR4NjBsUnJtU01pU2xhRVNIcjRHNStzbFdESURRQUE=
  kind: Secret
  metadata:
    annotations:
      deploy/heartbeat: "2027-01-02T06:54:58.555251603Z"
      deploy/holder: ana on runner-7 [pid 17250, run fcdec095968ff7e1]
      deploy/notes: H4sIAAAAAAAA/yWNMQ7CMAxF7+I5RcFtCHjjDkwgBqM4qFLURHGAAXF3Qhnf13v6b3hK1TkvQGhAG98FCLiUNEsAA48lZL6lPkZOKqtSm4Rj6xpa9IPdDhZPdkduIrffjN7j6A6TO/c65t4DXa4GksSWf19/LKz6yjWs+PkCU3rAcoYAAAA=
    creationTimestamp: "2027-01-02T06:54:58Z"
    labels:
      createdAt: "1798872898"
      name: r
      owner: helm
      status: pending-upgrade
      version: "2"
    name: sh.helm.release.v1.r.v2
    namespace: apps
    resourceVersion: "1039"
    uid: 1d1cf06b-6e92-4d58-a2bf-6a221e98f7f7
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    value: ours
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:58Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: first
    namespace: apps
    resourceVersion: "1036"
    uid: 612370c8-e86f-4028-86ba-d9c226d637bd
- apiVersion: v1
  data:
    value: ours
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:58Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: second
    namespace: apps
    resourceVersion: "1040"
    uid: ddbec4cf-5391-46cb-a4fa-a6e1cb03a05f
- apiVersion: v1
  data:
    value: "2"
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:58Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: settings
    namespace: apps
    resourceVersion: "1041"
    uid: 8f6b5a59-9717-4557-ac4d-b81afa11953b
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:58Z"
    generation: 1
    labels:
      app.kubernetes.io/managed-by: Helm
    name: slow
    namespace: apps
    resourceVersion: "1054"
    uid: 99004387-70e4-4bf1-a631-744ea980bce1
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
    - lastTransitionTime: "2027-01-02T06:54:58Z"
      lastUpdateTime: "2027-01-02T06:54:58Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2027-01-02T06:54:58Z"
      lastUpdateTime: "2027-01-02T06:54:58Z"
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
