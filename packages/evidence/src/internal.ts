export { findFailingWithout, isFailingTrial } from './cross-runs.js';
export { isManifest, isTestPath } from './file-kinds.js';
export { commandsIn, definitionsIn, parseManifest, scriptsCalledBy, scriptsOf } from './scripts.js';
