# Traefik

# traefik/traefik-helm-chart, traefik/crds/traefik.io_ingressroutes.yaml and the CRDs beside it: no status.
- kind: "*"
  exempt: [{when: []}]
