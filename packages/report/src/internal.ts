// For the CLI and @ci/forge, which are released together with this package. None of it is promised.

export { readAssets } from './assets.js';
export { withBranchTip } from './branch-tip.js';
export { readDeliverables, readLargeFile } from './changes/deliverables.js';
export { readDiffs } from './changes/read-diffs.js';
export { narrowToSince } from './changes/since.js';
export { FollowedWorkspace, type WorkspaceReading } from './followed-workspace.js';
export { renderPage } from './html.js';
export { livenessOf } from './liveness.js';
export * as markdown from './markdown/escape.js';
export { SIGNATURE } from './markdown/render-markdown.js';
export type * from './model.js';
export { type EndedRun, nextCommand } from './next-command.js';
export { describeDelivery, readWaitingNotes } from './notes.js';
export { summarise } from './overview.js';
export { composeReport } from './render-report.js';
export { toSafeJson } from './safe-json.js';
