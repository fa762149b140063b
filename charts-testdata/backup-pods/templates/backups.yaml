{{- range $name, $command := dict "good-backup" "true" "bad-backup" "false" }}
---
# Run it with: kubectl create job NAME --from cronjob/{{ $.Release.Name }}-{{ $name }}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
spec:
  schedule: "@daily"
  suspend: true
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels:
            app: {{ $.Release.Name }}
        spec:
          restartPolicy: Never
          containers:
            - name: backup
              image: {{ $.Values.image | quote }}
              command: [{{ $command | quote }}]
{{- end }}
