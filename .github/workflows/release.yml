name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    needs: test
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      - name: Build and try the archives
        run: |
          mvn --batch-mode --no-transfer-progress -DskipTests package
          version=${GITHUB_REF_NAME#v}
          if [[ ! -f target/deploy-$version.tar.gz ]]; then
            echo "::error::The tag $GITHUB_REF_NAME does not match the version in pom.xml."
            exit 1
          fi
          scripts/smoke target/deploy-"$version"-*.tar.gz
          mkdir assets
          mv target/deploy-"$version"-*.tar.gz assets
          [[ $RUNNER_OS-$RUNNER_ARCH != Linux-X64 ]] || mv "target/deploy-$version.tar.gz" assets
      - name: Build and try the image
        if: runner.os == 'Linux'
        run: |
          image=deploy:${GITHUB_REF_NAME#v}-$(dpkg --print-architecture)
          mkdir image
          cp -RL target/deploy "$(command -v helm)" image
          docker build --tag "$image" --file src/assembly/Dockerfile image
          docker run --rm --read-only "$image" sh -c 'deploy --version && deploy version'
          docker save "$image" | gzip >"assets/image-${image/:/-}.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: assets

  publish:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Publish the archives and images with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          for archive in *.tar.gz; do sha256sum "$archive" >"$archive.sha256"; done
          gh release create "$GITHUB_REF_NAME" ./*.tar.gz ./*.sha256 --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
      - name: Push the image to the repository's IMAGE variable
        if: vars.IMAGE != ''
        env:
          IMAGE: ${{ vars.IMAGE }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
          USERNAME: ${{ vars.REGISTRY_USERNAME || github.actor }}
        run: |
          version=${GITHUB_REF_NAME#v}
          docker login "${IMAGE%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          for machine in amd64 arm64; do
            docker load --input "image-deploy-$version-$machine.tar.gz"
            docker tag "deploy:$version-$machine" "$IMAGE:$version-$machine"
            docker push "$IMAGE:$version-$machine"
          done
          docker buildx imagetools create --tag "$IMAGE:$version" "$IMAGE:$version-amd64" "$IMAGE:$version-arm64"
