{{- range until (int .Values.apps) }}
{{- $name := printf "app-%d" . }}
{{- $turn := ternary (int $.Values.turn) 0 (eq . 0) }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  replicas: {{ $.Values.replicas }}
  selector:
    matchLabels: {app: {{ $name }}}
  template:
    metadata:
      labels: {app: {{ $name }}}
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: main
          image: {{ $.Values.image }}
          # The start takes 1 to 3 s by the turn, so that no polling period is favoured.
          command: [sh, -c, 'trap exit TERM; usleep {{ mul 100000 (add 10 (mod (mul $turn 7) 20)) }}; httpd -h /www; sleep 3600 & wait']
          env: [{name: TURN, value: "{{ $turn }}"}]
          readinessProbe: {httpGet: {port: 80}, periodSeconds: 1}
---
apiVersion: v1
kind: Service
metadata: {name: {{ $name }}}
spec:
  selector: {app: {{ $name }}}
  ports: [{port: 80}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}}
data: {greeting: hello}
{{- if $.Values.extras }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: {{ $name }}}
---
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}}
stringData: {password: not-a-real-one}
{{- end }}
{{- end }}
