#!/usr/bin/env bash
# Checks what would be published: each tarball's manifest and types, the API snapshots, and that nothing is unused.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

for tarball in $(node scripts/pack.js "$folder"); do
  echo "== $(basename "$tarball")"
  npx publint --strict "$tarball"
  case "$(basename "$tarball")" in ci-*) npx attw --format ascii --summary --no-emoji "$tarball" > "$folder/types" || { cat "$folder/types"; exit 1; } ;; esac
done
node scripts/api.js --check
npx knip
