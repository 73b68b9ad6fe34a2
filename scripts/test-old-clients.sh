#!/usr/bin/env bash
# Runs the main end-to-end tests on the oldest clients that runs, the supervisor and the sandbox support.
set -euo pipefail
cd "$(dirname "$0")/.."

CLIENT_UNDER_TEST=2.1.112 vitest run tests-e2e/{real-client,real-client-faults,real-nights,plans,supervise-headless}.test.ts
CLIENT_UNDER_TEST=2.1.5 vitest run tests-e2e/real-client.test.ts
CLIENT_UNDER_TEST=2.1.187 vitest run tests-e2e/sandbox-secrets.test.ts
