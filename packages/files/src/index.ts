export { type CappedLog, openCappedLog } from './capped-log.js';
export { type Lock, lockHolder, tryLock, withLock } from './lock.js';
export { oneLine, printable } from './printable.js';
export { readProcStat } from './process-birth.js';
export { readJson } from './read-json.js';
export { decodeText, readText, refuseIfTooLong, statIfPresent } from './read-text.js';
export { createRedactor, type Redact } from './redact.js';
export { PRIVATE, scratchPathBeside, writeAtomic, writeJson } from './write-atomic.js';
