name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - name: Build the archive
        run: mvn --batch-mode --no-transfer-progress -DskipTests package
      - name: Publish it with its checksum
        working-directory: target
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          archive=deploy-${GITHUB_REF_NAME#v}.tar.gz
          if [[ ! -f $archive ]]; then
            echo "::error::The tag $GITHUB_REF_NAME does not match the version in pom.xml."
            exit 1
          fi
          sha256sum "$archive" >"$archive.sha256"
          gh release create "$GITHUB_REF_NAME" "$archive" "$archive.sha256" \
            --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
