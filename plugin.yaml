# The Helm plugin. Helm 3 reads only this older form of the file, and Helm 4 reads it too.
name: deploy
version: 0.2.0
usage: install, upgrade or roll back a release, with an early and explained verdict
description: |-
  Runs deploy, as in: helm deploy upgrade --install web ./chart --atomic
  For its commands and flags, run: helm deploy --help
command: $HELM_PLUGIN_DIR/scripts/plugin/run
hooks:
  install: '"$HELM_PLUGIN_DIR/scripts/plugin/install"'
  update: '"$HELM_PLUGIN_DIR/scripts/plugin/install"'
