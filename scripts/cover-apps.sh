#!/usr/bin/env bash
# The line coverage of the CLI and of @ci/report, which the end-to-end tests run as child processes.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$PWD/apps/cli/coverage
trap 'rm -rf "$folder"' EXIT
cp -r apps/cli/dist "$folder"
(cd apps/cli && WITH_SOURCE_MAP=coverage npx tsup --silent)

# If the bundle named its map, every process would save a copy of that.
sed -i '/^\/\/# sourceMappingURL/d' "$folder/main.cjs"
cover() { CLAUDE_ITERATE_UNDER_TEST="$folder/main.cjs" NODE_V8_COVERAGE="$folder/raw" npx vitest run "$@"; }
cover tests-e2e
cover --config tests-e2e/servers.config.ts
npx tsx scripts/report-coverage.ts "$folder"
