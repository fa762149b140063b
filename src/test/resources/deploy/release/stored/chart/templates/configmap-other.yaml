{{- if .Values.other }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Values.other }}}
data: {value: ours}
{{- end }}
