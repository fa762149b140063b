{{- if .Values.db }}
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {password: '{{ randAlphaNum 16 }}'}
{{- end }}
