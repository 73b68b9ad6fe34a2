# This needs the secret, the variable and the setting that github-actions.yml lists.
name: nightly-chore

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  chore:
    runs-on: ubuntu-24.04
    concurrency: nightly-chore
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          # Otherwise the token is in git's config.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Prepare the sandbox
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap socat
          # On Ubuntu 24.04, AppArmor keeps bubblewrap from making its namespaces.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm install --global @anthropic-ai/claude-code "${PACKAGE:?Set the variable CLAUDE_ITERATE_PACKAGE}"
        env:
          PACKAGE: ${{ vars.CLAUDE_ITERATE_PACKAGE }}
      - run: exec claude-iterate run bump --fresh --pr --auto --max-cost 5 --max-time 1h --prompt "Update the dependencies"
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CLAUDE_ITERATE_FORGE_TOKEN: ${{ secrets.CLAUDE_ITERATE_FORGE_TOKEN || github.token }}
