apiVersion: v2
name: web
description: A small web server, for the tutorial and the demo.
version: 1.0.0
