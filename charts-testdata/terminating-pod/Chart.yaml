apiVersion: v2
name: terminating-pod
description: A StatefulSet whose pod fails its probe while it terminates, and then exits 1.
version: 1.0.0
