import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { IterateError, type Source } from '@ci/schema';
import { type Project } from '@ci/workspace';
import { workspaceFile } from '@ci/workspace/internal';
import type { Start } from './resolve-start.js';

/** Refuses a workspace that holds another kind of job, or that runs another file which still exists. */
export function refuseMismatchedWorkspace(
  { project, name }: { project: Project; name: string },
  { path, run }: Start,
  { kind, file }: { kind: Source['kind']; file: string },
): void {
  const hasGoal = !run?.start && existsSync(workspaceFile(path, 'instructions'));
  const last = hasGoal ? ({ kind: 'goal' } as const) : run?.begun ? run.start?.source : undefined;
  if (!last) return;
  if (last.kind === 'goal' || last.kind !== kind) {
    throw new IterateError(
      'DIFFERENT_KIND',
      `Workspace '${name}' holds a ${last.kind}, not a ${kind}`,
      {
        hint: `Give the ${kind} a workspace of its own with --name.`,
      },
    );
  }
  if (last.file !== file && existsSync(resolve(project.root, last.file)))
    throw differentFileError(name, `Workspace '${name}' runs ${last.file}, not ${file}`);
}

export function differentFileError(name: string, message: string): IterateError {
  return new IterateError('DIFFERENT_PLAN', message, {
    hint: `Give it a workspace of its own with --name, or start over with: claude-iterate reset ${name}`,
  });
}
