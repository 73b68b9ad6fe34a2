// For the other packages and the CLI, which are released together with this one. None of it is promised.

export { type CappedLog, openCappedLog } from './capped-log.js';
export { digestFailure, digestFile, digestText, isExecutableDigest } from './digest.js';
export { filesUnder } from './files-under.js';
export { isGenerated } from './generated-files.js';
export * from './index.js';
export { listFolder } from './list-folder.js';
export { type Lock, lockHolder, tryLock, withLock } from './lock.js';
export { makeFolder } from './make-folder.js';
export { isWithin, realPath, resolveConfigured } from './paths.js';
export { oneLine, printable } from './printable.js';
export { makePrivateFolder } from './private-folder.js';
export { readProcStat } from './process-birth.js';
export { parseJson, readJson } from './read-json.js';
export { decodeText, refuseIfTooLong, statIfPresent } from './read-text.js';
export { discard, removeTree } from './remove-tree.js';
export { appendToLog } from './rotating-log.js';
export { holdsSecrets, maskEmailAddresses, secretsIn } from './secret-rules.js';
export { createRememberingRedactor } from './seen-secrets.js';
export { sweepDrafts } from './sweep-drafts.js';
export { PRIVATE, scratchPathBeside, writeJson } from './write-atomic.js';
