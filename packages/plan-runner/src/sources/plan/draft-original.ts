import { resolve } from 'node:path';
import { type Original, toOriginal } from '@ci/backlog/internal';
import { readText } from '@ci/files';
import { IterateError } from '@ci/schema';
import type { Project } from '@ci/workspace';
import { projectPath } from '../source-file.js';

/** The limit on a document's length, since the agent must write all of it out again in one answer. */
const MAX_ORIGINAL_LENGTH = 100_000;

export function readOriginal(project: Project, from: string): Original {
  const file = projectPath(project, from);
  const source = readText(resolve(project.root, file));
  if (source === undefined || source.trim() === '')
    throw new IterateError(
      'PLAN_NOT_FOUND',
      `${file} is ${source === undefined ? 'missing' : 'empty'}`,
      {
        hint: 'Give --from the document that the plan is to be made of.',
      },
    );
  const original = toOriginal(source, file);
  if (original.text.length > MAX_ORIGINAL_LENGTH)
    throw new IterateError(
      'INVALID_PLAN',
      `${file} is longer than the limit of ${MAX_ORIGINAL_LENGTH.toLocaleString('en')} characters for a draft`,
      { hint: 'Split it, and draft a plan from each part.' },
    );
  return original;
}
