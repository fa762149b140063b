apiVersion: v1
items:
- apiVersion: v1
  data:
    password: aEV6N0dtREZ5MTVVZ2g1aw==
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:59Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: login
    namespace: apps
    resourceVersion: "731"
    uid: 8ea4de5a-8d7d-4810-975d-57c012fa6779
  type: Opaque
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxWGJYT2l5aEwrSzVUM3cvbWl1N3lzeWNXcTh5RmlRSTJTbzRrZ25HemRHb1lSTURQQWxRRmZ0dkxmVHc5RVkvWWt1emt2VmxuRnpIVDNkUGZ6ZE5OOGE2V0lrVmF2dFdtMVcwbTZ5bHE5YjYxVnNpbjQvMEtTMDJ4UFFqaFVaZld5SXlzZFdiMlhMM3BkcmRmVlA4bi83WDY1L0tKMVZSODBLZnFMQ2lHaGhOZWk5YUxBbXlUblNaYkN4aWd0T0tKVXdobkxoUkFJd0FZdkN6Z3J5cHhzQ2hLQzVsTzdoV08wNGNKaFJqZ0tFVWZpK1RtZTVxemRxa0Mrc2F0OGtqL0pzSVB5eERsdFZxb3dSRFA4Mk9xbEphWHRGaWR3TGVJRXJ2djlaTzIwK1JsbjZTcUpHTW83R1kvSjV0TWVNU3BDcUc5dkVhM2dJNHV5a2RGMVBYZW4rTXRwR1dqenpGK09vdFZTdnZHVy9keGh6aDZydEFyV1dSU3VyMitRU2t0L2tFVXpWUzk5UnRONzE5d2FUS0doWlQ1NnkzbDhtL1F2QTJaeS96Nkx3SDQwb1g0Y0RCMks5OTBxdEdLS2s3NHViUHVXS1h1MVRITU9lbFc0SEI5V3MveVM3T1hJZDd1UG82R2lHOUd2djBMUVA0eXRJSnduYVZSOEY5NC9kUityamh4YUlLL1p1c0htY1doZFg0eUdYSzFUQmVkampWK2VweTVrWmhHNkM1RzZkRFhMM25HNzRSMGpLZStFd1FjQThhMjN3WUQxRnU5MWRUckxOd2lTQlo1Zis4dCtFV2lVUS9Mazk2THlyYkZ1cFBiV2Q2Y1hSbklsb2l4ODE1WURiU1NpNHlDL1J0ZTcyR05PZ1E4QWtHcHU4YURSZzZpaTBYQk9BN2dINU9odEJHdmpLZ3BjUi9iY1U0WUt6eDNUWURnVnp6RWVYbDJNckhraVloQ3lvK0hMM2MzYXI0QUFIR0s5R0puOHpFOGd5TjAyd2xZZDh5RzBuREkwbjJVWE50eEJ1WWpMVTNjeGNwVmJ6MVVFaWVwNFYwc2xQTm0zN0NwSTV5RFRwVGc5dXhmK2s3dCsrYXpId1Y1NWZqWXkrbm5nbXFud0piRDBOZUNSQlpvdDM2NFgyK25ncXZKUzUwRGNjVVVHMmU0N1BScWszcXRZRnNZMmF0amhXSmpwdGQrUTl6Vm1qbnluT3QwRmM5ZzVSbkJmaXR3dnhjamlsQWdtV3VZQmEyR0YyVnl2WTB2NUpmaE9BemFydWZGVHBoVTAyMzZBYThneVMzOFBCVHJMWTJ4UjE0ZUNSSzVlZ20rQVkvOHcwYnlkd1hnTzkxNk1ydWNVVzd1S1FQNkNkSGJ6SFFlT2VUMUFMQnJZT3dDTzY1b3ZRNXNHOEJ4YStyNk8yUVdjMVhqNko4NE1iZUJ5K1BjNWQ2NFA4bGpyVTYvbTgycytuT01FdnVSQnNvMkFUN0d2TGk1R1JsZ0VxaDBIVmx4aGJYWmgzMTl0cDRhZWhFdTc2ekg5eSszNk9wMFkvYjN2bW8rMVBjMmVBYjVKMC96bWEyemFsYWR5R2c3RXVsL2hGUEkyaUhhQW9iNEUzQm9Nbk5JM1JNN2Y2eGpyTE9qZ21PREhqM1FMQmhFWWJ5S1kxSlZ0dk9vWU40RTZlb1djWVBJeEc0QUs5ZFFDcXJZZkIweTBiMU1XdHBxdUVBT0tjb25WcUVLV1hxR0Q2SWQ5a1NVT3RxRmF6U0l3ZGx0Uk1aT2xzL1cxY2V4YkM1R3R6SGQzZkpMYTJVU05xMEF0dUc5QkJ3SmtKOHQrRlZoMExSaGYyOXdyREtvU3V0UDhWY2Z5bUxsR3FzNzh4eDFVS0pWdms2dXQySWNPd1lHUkVNZml1Y3I3RGV0RXRURkgrTFFQelpjNzdwbWp3cXV1K0w1RC9BdU1XQWVxQWgybHpuRXdWc1VyenFaajVhK2dMa2FIcE9CUXZWVkdTMFl3UlFuckNPai93VXZqL0JXNCtFRmpmZi9sQWNVS2RsK0t5Vng3cW5QQXNsSUJqQWNSTGpTejJEZkRQUUpJNzlYdTJuZmtZalFjVTZ6cUNtWTJyZW1qd1hvSlU0RTJQOVR3YUhOb2JrMnpuUzdDWEJUSXg1cGNRZkNHOEE3Tm9pVDl0eEx6M0puZlMwTFRuYnVDa3pKbW9DT2Z1dERXVzlxSFVOWDN3azQ5SHd6SFVEdnpmakRzWjk2aXF3UjNWenRiakVCMzRSc0Jmb1VKRU5GU1RIUE5lRmRBM1ROMFhLMFNlandTODJROS80Z2hNZ3hhUGI0cHliTjJxNmZBTVVOcHNpSUZUSnl0VHFmemtQNUh1c3ZLRFNZOXFSNDJQLzhnaFEvcHk5VFpreXJsSVgxTTByQW4zZFdDRCtseGdPMUozd1FlUGFsV2ZYcUFVWGdEYzlpZ09jcFJVV3l6RGVqOUVsOGZMaTAyTVBkS2R4SEYzY2RmUVBZblRyMHozYjNubWxHTFQxSCtobmRIQTNEcDgzNmRKdkJMK1lBalA2bkQ5eHo2N2FUbTFHcUdVSHZET2JFUW1jc0poajJFTVNtS2FRYmZHRDNwOXpsQm9idEpPTGxOTWZuYWxqYWtxSjJFczI4YjhuL2dDUmVQQmM4MktBSmJpcFU4UGYwOG9qOVBvSytEUUhsZWZINkpaSEFTZjh2OTRPajhReXBCcGluQjRBMGNNOFJ4UEVFQm9jSkZNRm5MUGdtcG95ZTFpaVNkMmFSdnlvUGQ0d1hpMThBZzhuT1d3cmFVdjVWd01GWGpaYi9rK3VucjBSQlFqS01rQmIyVGJVbnFTSTFSQmljdnU1S1VzRHJGOE8yRmFKd1Z2TmVWWmZselVCYjdJTnYxbEhOUmtsWXZ6djNXbG1xMm1adE1lTlBVMmczWno4bnFkZm0wcFVleTcwbkhxbm1xSFQzL0pGVGFkZmNyY29SRkN4UW90WjcrQUdmRzJRRVNEd0FB
  kind: Secret
  metadata:
    annotations:
      deploy/notes: H4sIAAAAAAAA/yWNMQ7CMAxF7+I5RW5oaeuNOzCBGIzioEpRE8WhHRB3J5Txfb2n/4ZVss5xAbIGtPBTgIBTCrM4MPBaXORHqKPnoLIruYg7l6pZtEODbYP2gifqj9SPh6nrhrFFnK619rH2QLe7gSC+xN/XHxOrbjG7HT9fernjdIYAAAA=
    creationTimestamp: "2027-01-02T06:53:59Z"
    labels:
      createdAt: "1798872839"
      modifiedAt: "1798872846"
      name: r
      owner: helm
      status: superseded
      version: "1"
    name: sh.helm.release.v1.r.v1
    namespace: apps
    resourceVersion: "771"
    uid: f379e990-2986-4b1d-a7e3-12a6ed8ae317
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxVzMzT2lTQkQrVnl6dllWOWlGb2FvaDFYN0VFaEFqSkxTUkJBdVYxZk1nSUNaQVVvRy9MRzEvL3YxWUdKTWJyT2J1NzBIcTV5Wm5wNysrdnU2NmEvdExHQlJlOUJldDgvYWFiYk0yNE92N1dXNkx2bGZZVlRRZkJlRmNJZ2sxTzlJY2tkQzkxSnYwRlVHWGZWYytyMTcwYjlRdXNpSG16VDQ0WVdMZ2RRNzcwdHF2NmYwdTVLNEVFWTA0bzFwc3lqSk9pMTRtbWV3TVMvaWRSQkdMWkt6UWhpQlFja0RYcFZ3ZG56aTIxbWJKTUdhaTNCWnhJTXc0SUg0LzRUbWNIYldycU4xZWZBcW4wdm5FdXdFUmVvY04yc2tITkdjUExZSFdVWHBXWnRIOEdqQUkzanNqNk8zNCtabmttZkxOR1pCMGNsNUVxM1Bkd0dqQWtEemVqdFNTbTZabEZsNjEvWGNyZXd2SmhWV1pybS9zT0xsUXJyeEZscmhNR2RIRUszeEtvL0QxZlZOZ0dqbFgrWHhGS21WejJoMjd4b2JuY2swTkkxSGJ6RkxibE90ajVuQi9mczhCdi94bVBvSkhqcVU3THAxYUNhVXBKb3FmUHVtSVhtTnplRWM3dFhoWXJSZlRvdCt0Sk5pMyswK1drTloxZU12WHdEMEQ3R1ZFZWRwRnBkdjRQMXErQVE1VW1pQ3ZXS3JPcHNsb1huZHM0WWNOYW1DODVIQys2ZXBDNWxSaHU1Y3BDNWJUdk4zd2o1SWdrVVo3NFQ0QTRUNDV2ZkpnUFdHN0ZRMG1SYnJBSklGa1YvN0M2M0VDdVdRUE9rOVZMNDVVdlhNM3ZqdXBLZW5sd0psNmJ1MmhCVkxvT05ndndxdXQ0bkhuSkxzZ1NCa2JNalY0UjZnaXEzaGpHSjRCK3pvYlF4ci9UTEdyaU41N2pGRHBlZU9LQjVPeFArRURDOTdsamxMQlFaaGF3MWYzajZzL1JvRXdBRnJ6ekw0U1p3Z2tMdE5UTXdHOHo0MG5TbzBubXpuTnJ4QnVjRGxvVzBTdVBLdDU4cENSQTNlNVVJT2ovNU51OGJaREd5NmxHUW43OEp2ZktkVlQvYzQrS3RPenl4ZEs3QnJaQ0lXYktvcjRDUEhpaTNkcnVhYnlkVmw3V1hPUG5KSGRYU1ZiOS9jb3pqelhtR1o2NXY0b0E3SEpFeHQ0b2E4cndoenBEdmtkT2ZNWWFjY3dYdFo0RjZVbHNscEpKUm9HbnVpaERWaE03WEJsdkUreEU0eG16YmErS25TU3BwdlBxQzF3RFFxZndjRk9pMFNZbExYaDRJTVhMV0MySUJIYlQ5V3ZLM09lQUh2OXF6ckdTWG10bzRnZnppYjNyelJ3SE5lOTRCRkFYOTc0SEhWNkdWb1V3ei9RMVBkTlpoZDRCa2xrMzlvWm1pRGxzUC9ycm5UKzJCUEZJMTZqWjVmNitHVUo0aWx3T2ttQmowbFBwcjNMRDBzTWJJVGJDWTFVYVk5Ky81eU05SFZORnpZWFkrcEY3ZXI2MnlzYXp2Zk5SNGJmNG85Qlg3VFEvT2JyWWhoMXg3aU5Md1NhNjBtR2VUdEt0NENoK29DZUR0dzRGUytMbkwrWHNkWTViaERrb2c4ZnFSYk1FQ2dmNWZCdEtscy9WWEh1TUhJZXNXY1VQSnpOb0FWNnFFU3FsWkxNQlB0MjVDRXIwTlhTSUJGcVNJb3JnTlRyWU85NkllYXlCSUgzMUN0Um9uMTdVWlV6SGpoYkh4bGxQam1YR1FyOTkwdEgyZDJQa1pKalZISmZSTTZFREE3WG1nMU51bEtLTDd4dVpNWlZDVjBwOW1yanVVeFl4VWdsZm1QVzZoUUt0Mm1seHV4RHgyQ2d5SUJ4L3lweXJXRDZrUzFNVWZFdEF1Tmx6ZnVtWVBnVTFlKzdSRC9neUpXR01uUVVab2M0eEVTbnppYmp1Ui93M29odnZvbGgrcXRjMXF4aU5BZ1pSMUIvUzk4TkU0L2dmTWZOTmIzUHg1UXJPRDNwWmlNbFllY1BaSGtHbWpjQzdqUXpCTGZDSGNCVUhxUHVpdmZrVXByT0tJRXFUSmhObTNrbzhCNkFWT0JNdHMzOUNnemFHNkhaanVaaDRVb2tJODF1VElpNjRoM2FCNm4yZitWbUtmTy9GNFNEdDI1S3pRcEVRWjNwR01YMm5nTGV4OGlkU2Y4TlBQQmNBUzFNOVB3VU11OWVWZkdkNWRiVzR4QWQrRjNBUDRKRTJCQUt6SE5IY2E3RXVxZUJjK3JaVXFmajhRODJjdy9Zb2hzN3JRSENEWlprS1hMcUlRNXM5M3BkQjZ5MzFwM2ViVW0wYURWakppZmZ6bytQV1F2RStlZ1Zjc1AyV09haFlPVzNwaFBndUloZTU1ZkI2MnZnbzVCNjluQnQ0ZnNhYitKYU5ENmhEN0IzdWxjaTg0YUNzc2lJSUxIb0NqSzlyZS9BYWRjWmZMVkN3QUE=
  kind: Secret
  metadata:
    annotations:
      deploy/notes: H4sIAAAAAAAA/42PwY7CMAxE/8XngEIErTa3FT+AtCsOoB4McVFEmlSNgUPVf8epQNxWe/T4ecYzwp2G7FMEaxRkxguBBez74MmBglt0CU9BxBZDphkZmNw3C2a0qRd6tdDmV1d2s7a6Wm7Wpv6qTWUOct0muQd7bBQEajmVLBlHCfD7dy7cV4JefSFhV9TMFHmfwq2jbUDfybojRoeMYEeI2FHu8fz6NMu6SDLNxDSpPwJ+6DwQ/9sxpIuPYikNesz5kQZXGhzf2OygXtiHgaaZnuUhRx9bAQAA
    creationTimestamp: "2027-01-02T06:54:06Z"
    labels:
      createdAt: "1798872846"
      modifiedAt: "1798872846"
      name: r
      owner: helm
      status: deployed
      version: "2"
    name: sh.helm.release.v1.r.v2
    namespace: apps
    resourceVersion: "767"
    uid: 50c86f31-f54e-4dd4-9d7b-ad60c1154ddb
  type: helm.sh/release.v1
- apiVersion: v1
  data:
    value: "2"
  kind: ConfigMap
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:59Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: settings
    namespace: apps
    resourceVersion: "764"
    uid: e7e39d87-df4d-4d2d-bb92-53b70f11ffdb
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
    creationTimestamp: "2027-01-02T06:53:59Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/managed-by: Helm
    name: data
    namespace: apps
    resourceVersion: "747"
    uid: 9ea88d59-6854-4f00-aa74-dd1b29cca9c7
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    storageClassName: standard
    volumeMode: Filesystem
    volumeName: disk-16
  status:
    accessModes:
    - ReadWriteOnce
    capacity:
      storage: 100Gi
    phase: Bound
kind: List
metadata:
  resourceVersion: ""
