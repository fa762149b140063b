{{- if .Values.fail }}
apiVersion: batch/v1
kind: Job
metadata:
  name: check
  annotations: {helm.sh/hook: 'post-install,post-upgrade', helm.sh/hook-delete-policy: hook-failed}
spec:
  backoffLimit: 0
  template:
    spec: {restartPolicy: Never, containers: [{name: main, image: 'localhost:5000/busybox:1', command: ['false']}]}
{{- end }}
