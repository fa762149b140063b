# Upbound's Crossplane providers

sameAs: "*.crossplane.io"
