name: Set up deploy
description: Downloads a version of deploy, checks it, and puts it on PATH. Helm must be there too.

inputs:
  version:
    description: The version, such as 0.2.0
    required: true
  sha256:
    description: The archive's checksum. Without it, the one that is published beside the archive counts.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.version }}
        SHA256: ${{ inputs.sha256 }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository || github.repository }}/releases/download
      run: '"$GITHUB_ACTION_PATH/download"'
