// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { keepOriginal, type Original, parseDraft, toOriginal } from './draft.js';
export { byPriority, findCycle, inRounds } from './graph.js';
export { matchPhases } from './match-phases.js';
export { normalizeTask } from './normalize-task.js';
export { idKey, titleKey } from './parse/ids.js';
export { MAX_PHASES, offerDraft, Problems } from './parse/problems.js';
export { tickFile } from './tick.js';
