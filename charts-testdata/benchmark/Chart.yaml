apiVersion: v2
name: benchmark
description: Any number of small apps and ConfigMaps, for scripts/benchmark.
version: 1.0.0
