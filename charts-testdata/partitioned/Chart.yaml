apiVersion: v2
name: partitioned
description: A StatefulSet that updates only the pods at or above its partition.
version: 1.0.0
