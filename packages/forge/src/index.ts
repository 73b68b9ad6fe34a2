export { type ForgeRequest, openForge } from './connect/connect.js';
export { type Examination, examineForge } from './connect/examine.js';
export { type FollowRequest, type FollowResult, followPullRequest } from './follow/follow.js';
export type { Forge } from './forge.js';
export { goalOf, type IssueRequest, runIssue } from './issues/issue-run.js';
export { type IssueResult, watchIssues } from './issues/watch.js';
export type { WatchRequest } from './issues/watch-request.js';
export { pullRequests, runWithPullRequest } from './publish/run-published.js';
