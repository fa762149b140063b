image: localhost:5000/busybox:1
# Each app is a Deployment, a Service and a ConfigMap; with extras, also a ServiceAccount and a Secret.
apps: 0
extras: false
# ConfigMaps of 1 KB.
configs: 0
# Another turn rolls out the first app and changes all of those ConfigMaps.
turn: 0
# ConfigMaps with 600 KB of JSON, in which another turn changes every line.
dashboards: 0
# Secrets, which another turn changes.
secrets: 0
# Deployments without pods, which another turn changes.
idle: 0
# The pods of each app.
replicas: 1
