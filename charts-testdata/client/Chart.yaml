apiVersion: v2
name: client
description: Asks a URL five times a second and logs each result, for the demo.
version: 1.0.0
