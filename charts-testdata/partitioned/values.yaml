# Any busybox will do.
image: busybox:1.37
replicas: 3
partition: 0
