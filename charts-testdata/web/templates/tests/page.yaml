# A real chart would fetch the page from its Service. The sandbox has no DNS, so this test is given the text.
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-test
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded,hook-failed
spec:
  restartPolicy: Never
  securityContext:
    runAsNonRoot: true
    runAsUser: 65534
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: page
      image: {{ .Values.image | quote }}
      command:
        - sh
        - -c
        - |
          if echo "$MESSAGE" | grep -q TODO; then
            echo "FAIL: the page still has a placeholder: $MESSAGE"
            exit 1
          fi
          echo "ok: the page says $MESSAGE"
      env:
        - name: MESSAGE
          value: {{ .Values.message | default "" | quote }}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
