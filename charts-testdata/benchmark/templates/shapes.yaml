{{- range until (int .Values.dashboards) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: dashboard-{{ . }}}
data:
  panels: |
    [
    {{- range until 9000 }}
    {{ repeat (add1 (mod $.Values.turn 2) | int) "  " }}{"id": {{ . }}, "expr": "sum(rate(requests_total[{{ mod . 9 }}m]))"},
    {{- end }}
    ]
{{- end }}
{{- range until (int .Values.secrets) }}
---
apiVersion: v1
kind: Secret
metadata: {name: secret-{{ . }}}
stringData: {password: {{ printf "%v-%d" $.Values.turn . | sha256sum | quote }}}
{{- end }}
{{- range until (int .Values.idle) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: idle-{{ . }}}
spec:
  replicas: 0
  selector:
    matchLabels: {app: idle-{{ . }}}
  template:
    metadata:
      labels: {app: idle-{{ . }}}
    spec:
      containers:
        - name: main
          image: {{ $.Values.image }}
          env: [{name: TURN, value: "{{ $.Values.turn }}"}]
{{- end }}
