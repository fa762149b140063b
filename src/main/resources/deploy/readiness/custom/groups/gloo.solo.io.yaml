# Gloo Edge

sameAs: gateway.solo.io
