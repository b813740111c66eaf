#!/usr/bin/env bash
# Builds an archive of the rig, the server and the rehearsal for each system, in DIR (default dist).
# Usage: .ci/release.sh [DIR]. Needs Go, tar and zip.
set -euo pipefail
mkdir -p "${1:-dist}"
out=$(cd "${1:-dist}" && pwd)
cd "$(dirname "$0")/.."
version=$(git describe --tags --always --dirty 2>/dev/null || echo dev)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for target in windows/amd64 linux/amd64 darwin/arm64 darwin/amd64; do
  name=director-$version-${target/\//-}
  mkdir "$work/$name"
  CGO_ENABLED=0 GOOS=${target%/*} GOARCH=${target#*/} \
    go build -trimpath -ldflags=-s -o "$work/$name/" ./examples/rig ./examples/server ./examples/rehearse
  cp -r README.md LICENSE docs "$work/$name/"
  if [ "${target%/*}" = windows ]; then
    (cd "$work" && zip -qr - "$name") >"$out/$name.zip"
  else
    tar -czf "$out/$name.tar.gz" -C "$work" "$name"
  fi
  echo "$name"
done
