# Any busybox will do.
image: busybox:1.37
url: ""
