{{- range until (int .Values.configs) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: config-{{ . }}}
data: {turn: "{{ $.Values.turn }}", text: {{ repeat 1000 "x" }}}
{{- end }}
