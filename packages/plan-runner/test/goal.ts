import type { RunEvent, RunOptions } from '@ci/schema';
import { type FileTree, gitProject, type Script, type TempProject, type Turn } from '@ci/testkit';
import { openProject, openWorkspace } from '@ci/workspace';
import { runGoal } from '../src/index.js';

export const WORKSPACE = 'claude-iterate/workspaces/goal';
export const CHECK = 'sh test/check.sh';
export const DONE = { complete: true, summary: 'Done' };

export const claimsDone: Turn = { claim: DONE };
export const fixes: Turn = { write: { answer: 'right' }, claim: DONE };
export const plods: Turn = { sh: 'echo more >> progress', claim: { complete: false } };

/** A git project whose check passes once `answer` holds "right". */
export function brokenProject(script: Script, files: FileTree = {}, makeProject = gitProject) {
  const project = makeProject({
    answer: 'wrong',
    'test/check.sh':
      'grep -q right answer || { echo "expected right, got $(cat answer)"; exit 1; }',
    ...files,
  });
  project.script(script);
  return project;
}

export function config(settings: object) {
  return { '.claude-iterate.json': JSON.stringify(settings) };
}

interface Start extends RunOptions {
  prompt?: string;
  env?: Record<string, string>;
  /** Interrupts the run at the first event that this holds for. */
  stopAt?: (event: RunEvent) => boolean;
}

/** Starts the goal with no pauses and no review, unless told otherwise. */
export async function run(project: TempProject, start: Start = {}) {
  const { prompt, env, stopAt, ...options } = { prompt: 'Make the answer right', ...start };
  const events: RunEvent[] = [];
  const stop = new AbortController();
  const result = await runGoal({
    project: open(project),
    name: 'goal',
    prompt,
    options: { delay: 0, retryDelay: 0, verify: false, keepAwake: false, ...options },
    env: { ...project.env, ...env },
    signal: stop.signal,
    onEvent(event) {
      events.push(event);
      if (stopAt?.(event)) stop.abort();
    },
  });
  const warnings = events.flatMap((event) => (event.type === 'warning' ? event.message : []));
  return { ...result, events, warnings };
}

export function open(project: TempProject) {
  return openProject({ cwd: project.root, env: project.env });
}

export function workspaceOf(project: TempProject) {
  return openWorkspace(open(project), 'goal');
}

export async function metadataOf(project: TempProject) {
  return (await workspaceOf(project)).getMetadata();
}

export function prompts(project: TempProject, role: 'work' | 'review' = 'work') {
  return project.calls(role).map(({ prompt }) => prompt);
}

export function roles(project: TempProject) {
  return project.calls().map(({ role }) => role);
}
