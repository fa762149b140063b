apiVersion: v1
items:
- apiVersion: v1
  data:
    password: ajB5UnppVTdTM2lFekh0ZQ==
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:53:09Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: login
    namespace: apps
    resourceVersion: "523"
    uid: fad80aa5-0fe2-436d-b00d-4f9f7be68b15
  type: Opaque
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
    creationTimestamp: "2027-01-02T06:53:09Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/managed-by: Helm
    name: data
    namespace: apps
    resourceVersion: "539"
    uid: 54879967-a0c5-45c1-8563-73d03a88f484
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    storageClassName: standard
    volumeMode: Filesystem
    volumeName: disk-20
  status:
    accessModes:
    - ReadWriteOnce
    capacity:
      storage: 100Gi
    phase: Bound
kind: List
metadata:
  resourceVersion: ""
