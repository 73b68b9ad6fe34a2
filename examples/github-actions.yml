# Before the first run, in the repository's settings:
# - create the label "agent";
# - add the secret ANTHROPIC_API_KEY, and the variable CLAUDE_ITERATE_PACKAGE: the URL of the CLI's tarball;
# - under Actions and General, turn on "Allow GitHub Actions to create and approve pull requests",
#   or add a token as the secret CLAUDE_ITERATE_FORGE_TOKEN.
name: claude-iterate

on:
  issues:
    types: [labeled]
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: write
  issues: write
  pull-requests: write
  actions: read
  checks: read
  statuses: read

jobs:
  watch:
    if: github.event_name != 'issues' || github.event.label.name == 'agent'
    runs-on: ubuntu-24.04
    # Two watchers would take up the same issue.
    concurrency: claude-iterate
    timeout-minutes: 350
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
      # With exec, the signal of a cancelled job reaches the watcher, which then settles what it has spent.
      - run: exec claude-iterate issue watch --label agent --once --auto --sandbox --max-cost 10 --max-time 1h
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          # With the job's own token, CI on the pull request waits for approval, and no change to a workflow can be pushed.
          CLAUDE_ITERATE_FORGE_TOKEN: ${{ secrets.CLAUDE_ITERATE_FORGE_TOKEN || github.token }}
