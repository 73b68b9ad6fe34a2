export { type GraphNode, inRunOrder } from './graph.js';
export type { ReadingChoice } from './parse/choose-reading.js';
export { type Phase, type Plan, parsePlan } from './parse/parse-plan.js';
export { tickPlan } from './tick.js';
