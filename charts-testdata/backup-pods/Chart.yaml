apiVersion: v2
name: backup-pods
description: A StatefulSet whose backup Jobs leave finished pods that carry its labels.
version: 1.0.0
