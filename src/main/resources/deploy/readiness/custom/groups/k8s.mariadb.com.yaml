# MariaDB Operator

# mariadb-operator/mariadb-operator, api/v1alpha1/condition_types.go
- kind: [MariaDB, MaxScale, Database, User, Grant, Connection]
  exempt:
    - {when: 'jsonpath={.spec.suspend}=true', say: suspended}
  ready: condition=Ready

# pkg/condition/complete.go: a Job that failed is Complete=True too, and a schedule is not complete before it runs.
- kind: [Backup, Restore, SqlJob]
  exempt:
    - when: jsonpath={.spec.schedule}
  cases:
    - {when: 'jsonpath={.status.conditions[?(@.type=="Complete")].reason}=JobFailed', then: failed}
    - {when: 'jsonpath={.status.conditions[?(@.type=="Complete")].reason}=JobSuspended', say: suspended}
  ready: condition=Complete
