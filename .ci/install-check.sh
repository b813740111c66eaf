#!/usr/bin/env bash
# Installs every example of the last commit as a user would, from a git URL, from a module zip
# and as a copy in another module, and runs each from an empty folder.
set -euo pipefail
cd "$(dirname "$0")/.."
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Go keeps each version for ever, so every run needs new ones.
stamp=$(date +%s)

git clone -q --bare . "$work/repo.git"
git -C "$work/repo.git" tag "v0.0.1-git$stamp" "$(git rev-parse HEAD)"

version=v0.0.1-zip$stamp
at=$work/proxy/$module/@v
mkdir -p "$at" "$work/tree" "$work/empty"
git archive --prefix="$module@$version/" HEAD | tar -x -C "$work/tree"
(cd "$work/tree" && zip -qrD "$at/$version.zip" .)
git show HEAD:go.mod >"$at/$version.mod"
echo "{\"Version\":\"$version\"}" >"$at/$version.info"
echo "$version" >"$at/list"

cd "$work/empty"
GOBIN=$work/git GOPRIVATE=$module GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0="url.$work/repo.git.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  go install "$module/examples/...@v0.0.1-git$stamp"
GOBIN=$work/zip GONOSUMDB=$module GOPROXY="file://$work/proxy,$(go env GOPROXY)" go install "$module/examples/...@$version"

mkdir "$work/mine"
(
  cd "$work/mine"
  cp -r "$work/tree/$module@$version/examples/"* .
  find . -name '*_test.go' -delete
  export GONOSUMDB=$module GOPROXY="file://$work/proxy,$(go env GOPROXY)"
  go mod init example.com/mine
  go get "$module@$version"
  GOBIN=$work/copy go install -mod=mod ./...
)

for from in git zip copy; do
  "$work/$from/rehearse" -race demo:sprint -report report.html >rundown.txt
  "$work/$from/custom" >custom.txt
  "$work/$from/rig" -speed 300 -listen 127.0.0.1:0 >rig.txt
  # Without --foreground the server is signalled twice, which ends it at once.
  timeout --foreground --preserve-status 3 "$work/$from/server" -listen 127.0.0.1:0 -db "$from.db" >server.txt
  echo "installed from $from: $(cd "$work/$from" && echo *)"
done
