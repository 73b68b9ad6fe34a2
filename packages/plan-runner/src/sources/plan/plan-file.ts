import { resolve } from 'node:path';
import { readText } from '@ci/files';
import { IterateError } from '@ci/schema';
import type { Project } from '@ci/workspace';
import { type Plan, parsePlan } from './parse/parse-plan.js';

export const DEFAULT_PLAN = 'PLAN.md';

/** Gives a function that reads the plan as it is now. It parses again only if the text has changed. */
export function planReader({ root }: Project, file: string): () => Plan {
  const path = resolve(root, file);
  let last: { text: string; plan: Plan } | undefined;
  return () => {
    const text = readText(path);
    if (text === undefined) {
      throw new IterateError('PLAN_NOT_FOUND', `There is no plan at ${path}`, {
        hint: 'Name the file, or have one written: claude-iterate plan draft "<goal>"',
      });
    }
    if (last?.text !== text) last = { text, plan: parsePlan(text, file) };
    return last.plan;
  };
}
