# Any busybox will do.
image: busybox:1.37
# The names of the ConfigMaps to create.
configMaps: []
