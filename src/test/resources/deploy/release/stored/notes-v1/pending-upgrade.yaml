apiVersion: v1
items:
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxV1czT2JPQlQrS3g3Mm9TOXhDNkoyRnMvMElaQ0FjV3d5ZG1Jd2JIWTZTR0RBa1lBeEFsODYvZTk3aEhOeDBxYWJYaDZZUWRMUnVYM2ZPVHBmcER4a3NUU1ExdEtKbE9YTFFocDhrWmJadXVLZm83aWt4UzZPNEJESjZMUXJLMTBaM2NqOVFVOGRmRlRleTZlYS9IZFBWVkVBTjJuNGt4ZWltTWE4RlcwWEZWbG5KYytLSERic3ZPSWhwUjFTc0ZJSWdRQnM4THFDczBjVFgwOGtrb1pyTHR4bE1RK2prSWZpL3o2YXc5bUoxTVRyNnFBVjdMK1hZU2NzTS9keHMwRkNFUzNJblRUSWEwcFBKQjZEMFpESFlPeWZSMjJQbXg5SWtTK3poSVZsdCtCcHZINi9DeGtWQWJUV3BWaXR1RzFSWmhzOXovZTJTckNZMUZpZEZjSENUcFlMK2RKZjZLWEwzQjFCdE1HcklvbFdGNWNob25Wd1hpUlRwTlVCby9tTloyNE1wdERJTXUvOHhTeTl5dlJUekV3ZTNCUUo2RS9HTkVqeDBLVmsxMnNpSzZVazB6V2hPN0JNMlc5bER1ZHdyNGtXby8xeVdwN0dPemtKdk42ZFBWUTBJL24wQ1lMK1lXeFZ6SG1XSjlXTDhIN1hmWUpjT2JKQVhuVTBnODNTeUxybzIwT08ybFRCK1VqbHA4ZXBpNWhaUmQ1Y3BDNWZUb3RYM0Q1UWdzVTU3MGI0RFlBRTF2ZkJnUFdHN0RRMG1aYnJFSklGbmw4RUM3M0NLdVdRUFBtMXFBSnJwQm01c3dtOFNkL0l6a1NVVmVBNU1sWnRFUjBIK1ZWNHNVMTk1bFprRHdBaGMwUE9EL2NncXNRZXppZ0dPeUJIcnhKWUcyY0o5bHpaOXg0elZQbmVpT0xoUlB5blpIald0NjFaSm1JUXN2Ynd5ZlpoSFRSQUFBNng5bTJUSC9rSkJMbmVKTVJxWTk1SGxsdEg1cjNzM0FFYmxJdTRmTFJOUTArNThqMUZrS2lOZDdsUW9rZjlsdFBnZkFZeVBVcnlJN3Z3amEvMSt2NGVCMzMxOFpsdDZDWDJ6Rno0Z2kxdEJYZ1VXSFhrcTlWOE16ay9hL3pjM2NmZXFJblBpKzJMZXhUbi9yTlk1c1ltT2JERHRRalRXcjhoN3l2Q1hQa2F1YjA1YzlreFJtQXZENzJQbFcxeEdnc21XdWFlcUZGRDJFeHJZOHY1S2ZoT01adTIzUGhmcGxXMDJMeUJhNkZsMXNFT0NuUmFwc1NpWGdBRkdYcGFEYjRCanZwK3JQcGJnL0VTN1BidGl4a2wxcmFKSVg4NG4xNis0TUJEWHZjUWl3cjY5b0RqcXVYTDBLRVkvaU5MMjdVeGU0QXpTaWZmY0dib0FKZWpYK2ZjOFgyUUo2cE8vWmJQei9sd2pCUDRVdUpza3dDZjBnRE4rN1lSVlJnNUtiYlNocWpUdm5OenRwa1lXaFl0bko3UHRJOVhxNHQ4Yk9pN3dEUHZXbjJxTXdWOHMwUHptNjJJNlRRKzRqUTZGMnU5SVRuazdUelpBb2JhQW5BN1lPRFdnU0Z5L2xySFdCVzRTOUtZM0wybFd6Q0l3UGd1Z2xsYjJjYXpqbkdKa2YwTU9jSGtoMndBS3RSSEZWU3RubUltMnJjcEMxMkhycEFDaW5KTlVOS0VsdGFFZTlFUGRaRWxEcnFoV3MwS0c5dU5xSmp4d3QwRTZpZ05yTG5JVmhGNFd6N09uV0tNMGdhamlnY1dkQ0JBZHJ6UUcyelJsV0I4cTNPbk1LaEs2RTZ6WngzTForWXFSQm9MN3JaUW9WUyt5czQyWWg4NkJBZEdRaHp6K3lyWEQ2d1QxY1pjNGRNdU1wOXMzREFYd1ZOWHZld1FmNEFSSzR3VTZDaHRqdkVJaVNmT29TUGxaMUF2eGF0ZmNhamVwcUExaXdrTk05WVYwUC9HbzNIOEJNNS8wRmhmZnp5Z1dFSHZVekdaS3grNWV5SXJEY0M0RitGQ00wc0RNOXFGQU9rTjZxMENWNjdzNFlnU3BDbUVPYlNsandyckJVd0Y2bXpmd3FQT29Ma2RtdTFrSHBXaVFON1c1S3FZckdQZXBVV1M1WDhxTWZlZCtiVWtITHB6VDNCU0pnenV5STlkYU9Ndm5IMkV0SjNRMDg0SHd4SFV6a3pIUTczdzV6MEZYNTl0SFRFQ1hVZmZDZkJmbUFCRFdvdHA3akRlVlZEM0xIeFlMVFA2Y0NUbXlYYitFVU5rTzl0QndPMGNMTjNya0FZS0NMRXd6NVl4N0E2a2JyZDdtLy9WdVM3cU5Za0huWGJrL1BEalVmRTJmeG8vQjUxR3VjM3ZzandhZEl4V2RoS1d0L25ETUR2b2ZCSFlERHF0RTE5djgvdk4xcGRCQjR4V3NQbG1INTZOZEwvaXhvT0Nieng1cDd5RHZlTlpXemxwYVZXVklSSGNDc3V5YWdmdmt1NCtnOTYwRUdOL1ZZWFMxLzhBNUFTSTZuNE1BQUE9
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-02T06:53:41Z"
    labels:
      createdAt: "1798872821"
      modifiedAt: "1798872821"
      name: r
      owner: helm
      status: deployed
      version: "1"
    name: sh.helm.release.v1.r.v1
    namespace: apps
    resourceVersion: "660"
    uid: a91f17f4-6c3f-4c4c-a000-976bf813b6c2
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxWFczUGFPQlQrS3d6NzBKZlErbEtTbXBsOUNFNXNvT0FzSk5qWXpjNk9KQnZiUkxJOWxtd3VtZnozUFRJa0lXM1NaaThQREpaMEx0KzU2dWkrblNFV3RYdnRzbjNTVHJObDN1N2R0NWRweWNWZllWVFFmQnVGY0tncDJsbEhVVHVLZHFPYzlycDY3N1A2VVRremxDOWRYZGNDNEtUbzF3emRydlpGUDFPTk04a1FSalFTRFdtejRLUk1DNUhtR1d6OFVVWUZLdE1zYmxWRlhLSXdBZ291a0tnNEhCWlJGc0pSNS9IbzRhUk5FbFFLQ1p0RkFvVklJUGw5c0dwL2R0S3VvNUx2cFFQd2p3cnNvQ0oxbnpaclRRcWlPYmxyOTdLSzBwTzJpRmhCa1loQTU3Y25hVStibjBpZUxkT1lvYUtUaXlRcVAyNFJvOUtRUm5zNzBya1kycFFOemE3bmV4czFXRXdxck0veVlER01sd3ZscTcvb0Z5NXp0MFNqTlY3bGNiaTYvSW8wV2dVWGVUelZqQ3BnTkx2eHJMWEpWQnJhMXAyL21DVlhhZjhNTTBzRU4za004dU14RFJJOGNDblpkdXZRVGloSis0YVVIZGlXNGpjMCszUGdxOFBGYUxlY0ZtZlJWb2tEcjNzM0hLaUdHZi8rT3hqOVU5dDRKQVE0bTM5bjNuK0ZUelJYQ1cyZzF4M0RaTE1rdEM5UGh3T2hOYTZDODVFdXpvNWRGektMaDk1Y3VpNWJUdk0zWU8remowV1o2SVQ0SFFFSjdOZURBZXMxMlJyYVpGcVVDSndGeUMrRFJaOWpuUXB3bnZLV1ZZRTlNc3pNV1FmZTVOUk16NldWUFBBY0JldERhWjBBK2hXNjNDUStjem5aUVlBMGEwMHU5bnhnVlR3Y3pDZ0dQVUJIcjJKWW0rY3g5bHpGOTU0OHhIMXZSUEZnSXI4VE1qZy9IZHF6Vk5vZ2FZZURaOTM3ZFZCREFnaXc5WFJvaVNPY2tDRFg2NWpZamMyNzBIYXIwRHJRemgzUVFZVzB5OWMyQ2ZMVUs5OVRaUkkxOWk0WGF2Z2szM1pxbk0yQXBrdEpkcVFYZnVQcmZuWGdFeUN2T2o0Ym12MENlMVltc1dEYldFRThjcXc3eXRWcXZwNWNuTmQrNXU0aWIxUkhGL25tT3o2S00vK0ZMWE56SGUrenc3VUpNeHJjNFBjVllhNXlyYm5kT1hQWmNZeEFYNGE4ejN4b0N4ckpUTFN0SGRIRG1yQ1owZGlXaVRQQVRqR2JOcm54eTB6ak5GKy9JOWVRYlZYQkZncDBXaVRFcGw0QUJZazhvd0pzRU1mK2JxejdHNU9KQXZTZURpOW5sTmliT2dMLzRXejY5YnNjZVBUckRtelJRZDRPNHJocThtWGdVQXpmb1cxc0c1czlpTE9XVEg3SW1ZRUR1UnorKzV3NzVnZDZvdmVwMytUenkzdzRqaE5nS1hDNmppR2Zra0Nibnc3TmtHUE5TYkNkMUVTZm5qbzM1K3VKYWFUaHd1bjZ6UGg4dGJyTXhtWi9HM2pXWFNOUGQ2WVEzM1RmL0dZcllqbTFyd2thWHNoMXZ5WVorTzBpM2tBTWpRWEViUjhEdHdwTTZmTzNPc1lxeHgyU1JPVHVQZDJDZ1FYbXF4Rk1tOG8yWDNTTXIxZ2J2b2ljek9SSGIwQlVxSzl4cU5wK2dwbHMzNVlpWmUyN1FnSlJWQ3FpeFRXeWpScnRaRC9zU3k4SmtBM1ZhbkZzYnRheVlzWUxkeDNvb3lTdzU5SmJlZUJ0eERoejhyR1cxRmpqSXJDaEEwRmt4NHQralcyNmtobmZ5TnlxREtvU3V0UHNSY2Z5bWJWQ21zR0N1dzFVS0ZXdTB2TzEzSWNPSVNBandZNzVvY3I3KzZ5VDFjWmNpV2tiV3M4NmJwaXJ3VlhIdis4US8wTkdyTENtUWtkcGZJeEhtcnppSERwUy8wblVDM25yY3dIVlcrZTBZaEdoS0dVZEdmci9jR2tjWDRIem56VFd0eThQS0ZhUSsxeE0xc3JYM0IxUjFCckN1SlBtUWpOTEFpdmNJZ2pwamRaZEJhN0NoNE1SSlpxaEV1YlFKbjEwV0M5Z0t0Qm51eVk4K2d5YTI3N1pUdVpoSVF2a2ZVMk9SNlNNUklmbWNacjlYNDQ1ZE9hM25MRHZ6bDJaa3dwaHdLTThkYUcxdjNCMm9XWnNwWnhtUGhpTW9IWm1mVHpvNS82OHErTHI4NDBqUjZEcjhCVUQvNFFKRU5GS1RuUDc4WTVEM1RQMHVGcW05UEZJenBQTi9DT0h5QVJsOEMvS0tqcHBOM01lR0E5K3liT3dmUkRZN21uQXdWQ1dMaU1PUTJpNzArbmNacisxcnZPcUpGR3YxY3lmbjM0K045NW16N05vcjFXcnQ5bGRtb1c5bHRuUVRsQnhtejFPdHIzV3ZReFVyN1ZIOFhDYkhYWWJNTDBXYU9XdytXNFFMd2E4ZjRkakwrQUhKQiswRDc4Rzh0cEYraElGS2dyKzZSbkt4UlBEYTFoQUJPamtSVVI2dDFrTHNOR0lpTHdFQW9ZRVNjWUlSNVREQ29RZXFCOGszU09laHFuVk9wSkwzK0FBMlZKSjZ4NDhLVkNhQWRwZTY5c0JCb09OazFiS1VDemRBRzhLUkpPY2kxNVhVWlJQdU9KYm5HOTY2b2VUVmhraGVNcEVuUDlSNWhobzd3VXBydUVKRWduNEx2SVMvcjZvRHc4UGY0TE80eWVNZHRKVUt5OFFrU1VyWGRTOFp3cTYvUXZBSjdsOFZYR08yZzkvQTl1VkllM2REUUFB
  kind: Secret
  metadata:
    annotations:
      deploy/heartbeat: "2027-01-02T06:53:41.587666054Z"
      deploy/holder: pid 15049, run df17f075e9cf0825
    creationTimestamp: "2027-01-02T06:53:41Z"
    labels:
      createdAt: "1798872821"
      name: r
      owner: helm
      status: pending-upgrade
      version: "2"
    name: sh.helm.release.v1.r.v2
    namespace: apps
    resourceVersion: "662"
    uid: d3ebc14e-c36b-4944-ad29-ed6ba684f513
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    value: ours
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:41Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: first
    namespace: apps
    resourceVersion: "658"
    uid: 1b058563-c46e-48f6-a205-d2626d30f235
- apiVersion: v1
  data:
    value: ours
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:41Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: second
    namespace: apps
    resourceVersion: "664"
    uid: 16f309ca-c87f-49b8-9fd0-5ecd48b70c72
- apiVersion: v1
  data:
    value: "2"
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:41Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: settings
    namespace: apps
    resourceVersion: "663"
    uid: c6ea9657-e60e-4a76-8e81-23c392496a3f
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:41Z"
    generation: 1
    labels:
      app.kubernetes.io/managed-by: Helm
    name: slow
    namespace: apps
    resourceVersion: "677"
    uid: f77fb0f2-a41e-4b3a-8a22-db5f57732343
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
    - lastTransitionTime: "2027-01-02T06:53:41Z"
      lastUpdateTime: "2027-01-02T06:53:41Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    - lastTransitionTime: "2027-01-02T06:53:41Z"
      lastUpdateTime: "2027-01-02T06:53:41Z"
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
