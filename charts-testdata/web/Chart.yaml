apiVersion: v2
name: web
description: A small web server, for the demo.
version: 1.0.0
