name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test-linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container: &debian
      image: debian:12
      options: --privileged --init # the tests and Wine make network namespaces
    steps:
      - &tools
        name: Install git and Python
        run: |
          apt-get update -qq
          apt-get install -qq -y --no-install-recommends bzip2 ca-certificates curl git python3-venv
          git config --global safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v5
      - run: .ci/run

  test-others:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      PHONEDOCK_DISPOSABLE_MACHINE: "1"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - &python
        uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      - run: python -m pytest --quiet

  deb-and-setup:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container: *debian
    steps:
      - *tools
      - uses: actions/checkout@v5
      - name: The tag names the version
        run: grep -Fx "__version__ = \"${GITHUB_REF_NAME#v}\"" bridge/phonedock_bridge/__init__.py
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: scripts/package
      - run: scripts/interop tests/interop/test_deb.py tests/interop/test_windows_setup.py
      - uses: actions/upload-artifact@v4
        with:
          name: deb-and-setup
          path: dist/

  try-setup:
    needs: deb-and-setup
    runs-on: windows-2025
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: deb-and-setup
      - name: Install, and run the demo
        shell: pwsh
        run: |
          Start-Process (Get-Item Phonedock-*-Setup.exe).FullName /S -Wait
          & "$env:LOCALAPPDATA\Programs\Phonedock\phonedock.exe" demo --headless

  dmg:
    if: github.ref_type == 'tag'
    runs-on: macos-15 # Apple silicon; some requirements have no wheels for Intel Macs
    timeout-minutes: 60
    env:
      MACOS_SIGNING_IDENTITY: ${{ secrets.MACOS_SIGNING_IDENTITY }}
    steps:
      - uses: actions/checkout@v5
      - *python
      - name: Load the signing credentials
        if: env.MACOS_SIGNING_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          password=$(uuidgen)
          security create-keychain -p "$password" build.keychain
          security default-keychain -s build.keychain
          security unlock-keychain -p "$password" build.keychain
          security set-keychain-settings build.keychain
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -k build.keychain -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$password" build.keychain >/dev/null
          if [[ -n $APPLE_ID ]]; then
            xcrun notarytool store-credentials phonedock \
              --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM_ID"
            echo MACOS_NOTARY_PROFILE=phonedock >>"$GITHUB_ENV"
          fi
      - run: scripts/package dmg
      - run: build/macos/Phonedock.app/Contents/MacOS/phonedock demo --headless
      - uses: actions/upload-artifact@v4
        with:
          name: dmg
          path: dist/

  release:
    needs: [test-linux, test-others, try-setup, dmg]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.exe *.deb *.dmg >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
