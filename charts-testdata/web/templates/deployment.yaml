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
              mkdir -p /tmp/cgi-bin
              cat >/tmp/cgi-bin/orders <<'CGI'
              #!/bin/sh
              if [ "$FAULT" = errors ]; then
                printf 'Status: 500 Internal Server Error\r\n\r\nno such table: orders\n'
              else
                printf 'Content-Type: text/plain\r\n\r\n3 orders\n'
              fi
              CGI
              chmod +x /tmp/cgi-bin/orders
              trap exit TERM
              case $FAULT in
                crash) ;;
                late-crash) httpd -p 8080 -h /tmp && sleep 10 ;;
                *) httpd -f -p 8080 -h /tmp & wait ;;
              esac
              echo "fatal: the connection pool is exhausted" >&2
              exit 1
          env:
            - name: MESSAGE
              value: {{ .Values.message | default "" | quote }}
            - name: FAULT
              value: {{ .Values.fault | quote }}
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              port: http
            periodSeconds: 1
          # The pod goes on serving until kube-proxy has stopped sending it traffic.
          lifecycle:
            preStop:
              exec:
                command: [sleep, "2"]
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
