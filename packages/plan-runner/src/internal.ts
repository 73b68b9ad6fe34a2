// For the other packages and the CLI, which are released together with this one. None of it is promised.

export { inRunOrder } from './engine/graph.js';
export type { StateHost } from './engine/job.js';
export * from './index.js';
