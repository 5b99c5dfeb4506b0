# A tag such as v1.2.3 pushes the image, and drafts a release with the archives and the npm packages.
# A run by hand builds and tries the same files, and publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUST: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - platform: win32-x64
            runner: windows-2025
            suffix: .exe
            # So that it needs no Visual C++ runtime, and its main thread has as much stack as elsewhere.
            rustflags: -C target-feature=+crt-static -C link-arg=/STACK:8388608
    runs-on: ${{ matrix.runner }}
    env:
      CARGO_PROFILE_RELEASE_STRIP: symbols
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: target/release/turnhall${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: { python-version: "3.13" }
      - name: Check that the tag is the version
        if: github.event_name == 'push'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      # A program needs a glibc as new as the one that it was built with, and the runner's is too new for many servers.
      - name: Build on Debian 11, for glibc 2.31
        if: runner.os == 'Linux'
        run: >
          docker run --rm --user "$(id -u)" --volume "$PWD:/src" --workdir /src --env CARGO_PROFILE_RELEASE_STRIP
          "rust:$RUST-bullseye" cargo build --release --locked --bin turnhall
      - name: Build
        if: runner.os != 'Linux'
        run: |
          rustup toolchain install "$RUST" --profile minimal --no-self-update
          cargo "+$RUST" build --release --locked --bin turnhall
      - name: Install the npm package, and see that it serves
        timeout-minutes: 5
        run: |
          python packaging/build.py --fast --out "$RUNNER_TEMP/trial" "$PLATFORM=$PROGRAM"
          cd "$RUNNER_TEMP/trial"
          npm install --offline --prefix . ./turnhall-*.tgz
          npx --offline turnhall --listen 127.0.0.1:8080 &>server.log &
          trap 'cat server.log' EXIT
          curl --fail --retry 30 --retry-delay 1 --retry-all-errors --request POST --output guest.json 127.0.0.1:8080/v1/guests
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.platform }}
          path: ${{ env.PROGRAM }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with: { pattern: program-*, path: target/programs }
      - name: Pack every platform
        run: |
          programs=()
          for program in target/programs/*/turnhall*; do
            folder=${program%/*}
            programs+=("${folder##*/program-}=$program")
          done
          packaging/build.py "${programs[@]}"
      - uses: actions/upload-artifact@v4
        with: { name: release, path: target/dist }
      - name: Draft the release
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" target/dist/* --draft --verify-tag --notes "CHANGELOG.md says what is new, and how to upgrade."

  # Each processor builds its own image, since Rust under emulation takes hours.
  image:
    needs: build
    strategy:
      matrix:
        include:
          - { cpu: amd64, runner: ubuntu-24.04 }
          - { cpu: arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - name: Build the image, and see that it starts
        env:
          CPU: ${{ matrix.cpu }}
        run: |
          docker build --file deploy/Dockerfile --tag "turnhall:$CPU" .
          docker run --rm "turnhall:$CPU" --version
          docker save --output "$CPU.tar" "turnhall:$CPU"
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.cpu }}
          path: ${{ matrix.cpu }}.tar

  push:
    if: github.event_name == 'push'
    needs: [pack, image]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with: { pattern: image-*, merge-multiple: true }
      - name: Push both images under one tag
        env:
          IMAGE: ${{ vars.IMAGE }}
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN }}
        run: |
          tag=${IMAGE:?set this repository variable to REGISTRY/OWNER/turnhall}:${GITHUB_REF_NAME#v}
          docker login "${IMAGE%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_TOKEN"
          for cpu in amd64 arm64; do
            docker load --input "$cpu.tar"
            docker tag "turnhall:$cpu" "$tag-$cpu"
            docker push "$tag-$cpu"
          done
          docker buildx imagetools create --tag "$tag" "$tag-amd64" "$tag-arm64"
