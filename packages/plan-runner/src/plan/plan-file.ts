import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { readText, statIfPresent } from '@ci/files';
import { IterateError } from '@ci/schema';
import type { Project } from '@ci/workspace';
import { digestText } from '../engine/digest.js';
import { type Plan, parsePlan } from './parse/parse-plan.js';

export const DEFAULT_PLAN = 'PLAN.md';

const LONGEST_NAME = 80;

/** A path as the journal and messages give it: relative to the project, however it was reached. */
export function projectPath({ root }: Project, path: string): string {
  const absolute = resolve(root, path);
  const direct = relative(root, absolute);
  if (!direct.startsWith('../') || !statIfPresent(dirname(absolute))) return direct;
  const real = relative(realpathSync(root), join(realpathSync(dirname(absolute)), basename(path)));
  return real.startsWith('../') ? direct : real;
}

/** The workspace of the plan at that path in the project: `docs/auth.md` gives `docs-auth`. */
export function planName(project: Project, path = DEFAULT_PLAN): string {
  const file = projectPath(project, path);
  const stem = file.replace(/(?<=[^/.])\.\w+$/, '').toLowerCase();
  const name = stem.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '');
  const isTelling = name !== '' && name.length <= LONGEST_NAME && !/\P{ASCII}/u.test(stem);
  return isTelling
    ? name
    : `${name.slice(0, LONGEST_NAME) || 'plan'}-${digestText(file).slice(0, 6)}`;
}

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
