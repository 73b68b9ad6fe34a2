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

# The version that knip asks for needs Node 22.
overrides:
  knip>strip-json-comments: 5.0.3
