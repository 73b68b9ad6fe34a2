// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { type CopyOptions, copyTree } from './copy-tree.js';
export { digestFailure, isSameFailure, listDurations } from './digest.js';
export { isGenerated } from './generated-files.js';
export { readFolder } from './list-folder.js';
export {
  isInForeground,
  isLinux,
  isMacOs,
  type Mark,
  markingWords,
  mayBindLocally,
  type ProcessEntry,
  readMountPoints,
  readProcessTable,
  statCommand,
} from './platform.js';
export { stateFolders } from './private-folder.js';
export { removeIfEmpty, removeLargeTree } from './remove-tree.js';
export { type Match, replaceRanges } from './secrets/match.js';
export { kindOfSecretFile } from './secrets/secret-files.js';
export { MASK, Secrets } from './secrets/secrets.js';
export { looksRandom } from './secrets/values.js';
export { listSecretVariables, secretsOf } from './secrets/variables.js';
export { type Change, compareSnapshots, type Entry, readEntry, takeSnapshot } from './snapshot.js';
