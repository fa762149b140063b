apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
spec:
  securityContext:
    runAsNonRoot: true
    runAsUser: 65534
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: client
      image: {{ .Values.image | quote }}
      command:
        - sh
        - -c
        - |
          trap exit TERM
          until timeout 2 wget -qO /dev/null "$URL"; do sleep 0.2; done
          touch /tmp/connected
          while sleep 0.2; do
            if timeout 5 wget -qO /dev/null "$URL" 2>/dev/null; then echo served; else echo failed; fi &
          done
      env:
        - name: URL
          value: {{ required "url is required" .Values.url | quote }}
      readinessProbe:
        exec:
          command: [test, -e, /tmp/connected]
        periodSeconds: 2
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
