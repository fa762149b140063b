name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Run every check and test
        # The sandbox needs root.
        run: sudo --set-home env "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" .ci/run
