name: claude-iterate

on:
  issues:
    types: [labeled]
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

# Two watchers would take up the same issue.
concurrency: claude-iterate

permissions:
  contents: write
  issues: write
  pull-requests: write
  actions: read
  checks: read
  statuses: read

jobs:
  watch:
    runs-on: ubuntu-22.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
        with:
          # Otherwise the token is in .git/config, where an agent can read it.
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: sudo apt-get update && sudo apt-get install -y bubblewrap socat
      - run: npm install --global @anthropic-ai/claude-code "$PACKAGE"
        env:
          # The URL of the CLI's tarball, or of its git repository.
          PACKAGE: ${{ vars.CLAUDE_ITERATE_PACKAGE }}
      - run: claude-iterate issue watch --label agent --once --auto --sandbox --max-cost 10 --max-time 1h
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          # What the job's own token pushes starts no workflow. For CI to run on the pull request, give another.
          CLAUDE_ITERATE_FORGE_TOKEN: ${{ secrets.CLAUDE_ITERATE_FORGE_TOKEN || github.token }}
