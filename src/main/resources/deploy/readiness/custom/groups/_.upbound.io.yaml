# Upbound's Crossplane providers

sameAs: _.crossplane.io
