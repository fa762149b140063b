{{- if .Values.hang }}
apiVersion: apps/v1
kind: Deployment
metadata: {name: slow}
spec:
  selector: {matchLabels: {app: slow}}
  template:
    metadata: {labels: {app: slow}}
    spec: {containers: [{name: main, image: 'localhost:5000/busybox:1', readinessProbe: {tcpSocket: {port: 81}}}]}
{{- end }}
