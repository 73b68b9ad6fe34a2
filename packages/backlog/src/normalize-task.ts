/** Normalizes a task's line endings, outer whitespace and ticked boxes, none of which change the task. */
export function normalizeTask(task: string): string {
  return task
    .replace(/\r\n?/g, '\n')
    .replace(/^([ \t]*(?:[-*+]|\d+[.)]) +)\[[xX]\]/gm, '$1[ ]')
    .replace(/^([ \t>⎿*+-]*)☑/gmu, '$1☐')
    .trim();
}
