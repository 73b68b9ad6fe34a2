import { existsSync } from 'node:fs';
import type { Run } from './run.js';
import type { TrackedStep } from './site.js';

/** What of the workspace a step's agent is given. In a sandbox, that is its claim and its notes. */
export function reachOf(run: Run, step: TrackedStep): { folders: string[]; files: string[] } {
  if (!run.settings.isSandboxed) return { folders: [run.workspace.path], files: [] };
  return {
    folders: [step.folder, step.guard.originalsDir].filter((folder) => existsSync(folder)),
    files: [step.statusFile, step.todoFile].filter((file) => !file.startsWith(`${step.folder}/`)),
  };
}
