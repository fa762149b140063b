# Sealed Secrets

# pkg/controller/controller.go: it gives up after five quick tries, and --update-status=false turns the status off.
- kind: SealedSecret
  silentUnless: jsonpath={.status.conditions[0]}
  cases:
    - when: {at: '.status.conditions[?(@.type=="Synced")].message', like: no key could decrypt}
      then: failed
  ready: condition=Synced
