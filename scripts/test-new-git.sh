#!/usr/bin/env bash
# Runs the tests of git's use with another git, whose repositories then have reftable refs and SHA-256 ids.
set -euo pipefail
export GIT_UNDER_TEST=${1:?Give the path of a git of version 2.45 or later}
npx vitest run packages/git plan-runner/test/{users-,branches,delivered,commits,landing,undo} tests-e2e/{delivery,crashes,net-change}
