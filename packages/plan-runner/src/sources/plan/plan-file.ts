import { resolve } from 'node:path';
import { type Plan, parsePlan, type ReadingChoice } from '@ci/backlog';
import { readText } from '@ci/files';
import { IterateError, shellJoin } from '@ci/schema';
import type { Project } from '@ci/workspace';
import { findBacklogs } from './find-backlogs.js';

export const DEFAULT_PLAN = 'PLAN.md';

const MAX_LISTED = 20;

/** Gives a function that reads the plan as it is now. It parses again only if the text has changed, and keeps its first reading. */
export function planReader(
  { root }: Project,
  file: string,
  { independent, reading }: { independent: boolean; reading?: ReadingChoice },
): () => Plan {
  const path = resolve(root, file);
  let last: { text: string; plan: Plan } | undefined;
  return () => {
    const text = readText(path);
    if (text === undefined) throw notFound(path, file === DEFAULT_PLAN ? findBacklogs(root) : []);
    if (last?.text !== text)
      last = {
        text,
        plan: parsePlan(text, file, { independent, reading: last?.plan.phases ?? reading }),
      };
    return last.plan;
  };
}

function notFound(path: string, found: ReturnType<typeof findBacklogs>): IterateError {
  const [first] = found;
  if (!first)
    return new IterateError('PLAN_NOT_FOUND', `There is no plan at ${path}`, {
      hint: 'Name the file, or have one written: claude-iterate plan draft "<goal>"',
    });
  const lines = found.map(
    ({ file, format, open, count }) => `${file}: ${format}, ${open} of ${count} open`,
  );
  const more = lines.length > MAX_LISTED ? [`and ${lines.length - MAX_LISTED} more`] : [];
  const message = [
    `There is no plan at ${path}, but there are these:`,
    ...lines.slice(0, MAX_LISTED),
    ...more,
  ];
  return new IterateError('PLAN_NOT_FOUND', message.join('\n  '), {
    hint: `Name one: ${shellJoin(['claude-iterate', 'plan', 'run', first.file, '--dry-run'])}`,
  });
}
