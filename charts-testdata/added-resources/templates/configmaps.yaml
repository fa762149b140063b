{{- range .Values.configMaps }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ . }}
data:
  revision: {{ $.Release.Revision | quote }}
{{- end }}
