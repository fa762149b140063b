{{- if .Values.db }}
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      containers:
        - name: main
          image: localhost:5000/busybox:1
          env: [{name: P, valueFrom: {secretKeyRef: {name: login, key: password}}}]
{{- end }}
