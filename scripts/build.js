import { pnpm } from './pnpm.js';

// pnpm installs first if it has to: see `verifyDepsBeforeRun` in pnpm-workspace.yaml.
pnpm(['exec', 'turbo', 'run', 'build', 'bundle']);
