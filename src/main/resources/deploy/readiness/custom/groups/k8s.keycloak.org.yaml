# Keycloak Operator

# keycloak/keycloak, KeycloakStatusAggregator.java in operator: an error carries the last Ready forward.
- kind: Keycloak
  cases:
    - {when: condition=HasErrors, then: waiting}
    - {when: condition=RollingUpdate, then: waiting}
  ready: condition=Ready
