apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
    spec:
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: web
          image: {{ .Values.image | quote }}
          command:
            - sh
            - -c
            - |
              if [ -z "$MESSAGE" ]; then
                echo "fatal: MESSAGE is empty, so there is nothing to serve" >&2
                exit 1
              fi
              echo "$MESSAGE" >/tmp/index.html
              trap exit TERM
              httpd -f -p 8080 -h /tmp &
              wait
          env:
            - name: MESSAGE
              value: {{ .Values.message | default "" | quote }}
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              port: http
            periodSeconds: 1
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
