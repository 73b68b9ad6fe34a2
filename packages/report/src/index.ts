export { type Patch, readPatch } from './read-patch.js';
export { type ReportRequest, type RunRequest, renderReport } from './render-report.js';
export { writeReport } from './write-report.js';
