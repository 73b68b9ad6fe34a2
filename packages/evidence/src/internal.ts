export { findChangedMeasure, listChangedTests } from './concerns/measure-definitions.js';
export { findFailingWithout } from './cross-runs.js';
export { isManifest } from './file-kinds.js';
export { commandsIn, definitionsIn, parseManifest, scriptsCalledBy, scriptsOf } from './scripts.js';
