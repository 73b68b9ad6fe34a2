#!/usr/bin/env bash
# Proves that the CLI does its main job when installed outside the checkout: from its tarball,
# and from a git URL, each by npm install, npm install -g and npx. The git URL is of HEAD.
# Then it runs the libraries' examples on what npm installs from their tarballs.
set -euo pipefail

repo=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

tarball=$(node "$repo/scripts/pack.js" "$scratch/tarballs" | grep '/claude-iterate-[^/]*$')
# Without this bit, node-pty cannot start a program on macOS.
tar tvzf "$tarball" package/dist/prebuilds/darwin-arm64/spawn-helper | grep '^-rwx'

# The main job, and node-pty, on the real client, with the command that was just installed.
prove() {
  (cd "$repo" && CLAUDE_ITERATE_UNDER_TEST="$1" npx vitest run real-client supervise-headless -t 'a false claim is caught|had no turn')
}

for source in "$tarball" "git+file://$repo"; do
  place=$(mktemp -d "$scratch/install-XXXX")
  cd "$place"

  echo "== npm install $source"
  echo '{"private": true}' > package.json
  npm install --silent --no-audit --no-fund "$source"
  prove "$place/node_modules/.bin/claude-iterate"

  echo "== npm install -g $source"
  npm install --silent --no-audit --no-fund --global --prefix "$place/global" "$source"
  prove "$place/global/bin/claude-iterate"

  echo "== npx $source"
  mkdir "$place-npx" && cd "$place-npx"
  npx --yes --package "$source" claude-iterate demo | grep 'plan: completed'
done

# npm cannot reach this registry, so an install that asks for an @ci package fails.
install_without_scope() { npm install --silent --no-audit --no-fund --prefer-offline --@ci:registry=none://nowhere "$@"; }

for library in "$scratch"/tarballs/ci-*.tgz; do
  echo "== npm install of $(basename "$library") alone"
  cd "$(mktemp -d "$scratch/alone-XXXX")"
  echo '{"private": true}' > package.json
  cp "$library" alone.tgz
  install_without_scope ./alone.tgz
  node -e 'import(Object.keys(require("./package.json").dependencies)[0])'
done

echo "== npm install of the libraries' tarballs"
cd "$(mktemp -d "$scratch/libraries-XXXX")"
echo '{"private": true}' > package.json
install_without_scope "$scratch"/tarballs/ci-*.tgz @types/node@20
libraries=$PWD
cd "$repo"
LIBRARIES_UNDER_TEST="$libraries" npx vitest run tests-e2e/libraries
