export { beads, plan, ralph, SHOP, task, taskMaster } from './backlogs.js';
export { hasBubblewrap, hasSandbox } from './bubblewrap.js';
export { stopClock } from './clock.js';
export { inbox } from './inbox.js';
export { isAlive, until } from './processes.js';
export { outputOf, printedIn, recording } from './recordings.js';
export { apiFailure, type Script, type Turn, usageLimit } from './script.js';
export {
  type Conversation,
  loopbackEnv,
  type Move,
  REVOKED_KEY,
  scriptedApi,
} from './scripted-api.js';
export {
  type FileTree,
  gitProject,
  plainProject,
  type TempProject,
  tempFolder,
} from './temp-project.js';
export { describeTree } from './tree.js';
