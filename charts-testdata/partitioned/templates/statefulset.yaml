apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ .Release.Name }}
spec:
  serviceName: {{ .Release.Name }}
  replicas: {{ .Values.replicas }}
  updateStrategy:
    rollingUpdate:
      partition: {{ .Values.partition }}
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
    spec:
      containers:
        - name: main
          image: {{ .Values.image | quote }}
          command:
            - sh
            - -c
            - |
              echo ok >/tmp/index.html
              trap exit TERM
              httpd -f -p 8080 -h /tmp &
              wait
          readinessProbe:
            httpGet:
              port: 8080
            periodSeconds: 1
