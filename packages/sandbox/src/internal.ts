// For the packages that depend on exactly this version, and for the CLI. None of it is promised.

export { CommandSandbox, findSandboxProblem } from './commands/command-sandbox.js';
export { removePlaceholders } from './commands/placeholders.js';
export { findArtifactProblem, storeArtifacts } from './folders/artifacts.js';
export { confine, findBubblewrapProblem } from './folders/bubblewrap.js';
export { compareKept, keepVersions, listKept } from './folders/kept-versions.js';
export { measureFolder } from './folders/measure-folder.js';
export { type Mount, mountOf, sourceOf } from './folders/mount.js';
export {
  belongsToOtherUser,
  claimRunFolder,
  holdsOnlyRuns,
  listRunFolders,
  type RunFolder,
  refuseRunFolder,
  removeRunFolder,
} from './folders/run-folders.js';
export {
  type Harvest,
  type Layout,
  layOutFolder,
  mountAgain,
  setAside,
} from './folders/step-folder.js';
export { type Delivery, deliver, findConflicts, isDelivered } from './folders/write-back.js';
