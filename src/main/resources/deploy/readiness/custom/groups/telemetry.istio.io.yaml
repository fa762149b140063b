# Istio

sameAs: networking.istio.io
