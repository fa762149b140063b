apiVersion: v2
name: added-resources
description: A Deployment with ConfigMaps that come and go from one revision to the next.
version: 1.0.0
