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

# It ships prebuilt.
ignoredBuiltDependencies:
  - node-pty
