# Any busybox will do.
image: busybox:1.37
replicas: 2
# The page that it serves. With none, the server crashes at start-up. With TODO in it, the chart's test fails.
message: Hello
# What is wrong with this version: errors (/cgi-bin/orders answers 500), crash, or late-crash (after ten seconds).
fault: ""
