packages:
  - apps/*
  - packages/*
  - tests-e2e

engineStrict: true
updateNotifier: false
confirmModulesPurge: false

# A fresh clone installs itself on its first command.
verifyDepsBeforeRun: install

onlyBuiltDependencies:
  - "@anthropic-ai/claude-code"
  - esbuild

# These ship prebuilt.
ignoredBuiltDependencies:
  - msgpackr-extract
  - node-pty

# The versions that these ask for need Node 22.
overrides:
  "@octokit/request": 10.0.8
  knip>strip-json-comments: 5.0.3
