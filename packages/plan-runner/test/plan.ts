import type { RunEvent, RunOptions } from '@ci/schema';
import { readRunState } from '@ci/status/internal';
import {
  type FileTree,
  gitProject,
  plan,
  type Script,
  type TempProject,
  type Turn,
} from '@ci/testkit';
import { runPlan } from '../src/index.js';
import { DONE, open } from './goal.js';

export const WORKSPACE = 'claude-iterate/workspaces/plan';
export const BRANCH = 'claude-iterate/plan';

/** Writes a file that is named after the phase's id, and claims done. */
export const builds: Turn = { sh: 'echo built >> "p$CLAUDE_ITERATE_STEP"', claim: DONE };

export { plan };

export const CHAIN = plan('Setup\nSet up.', 'API\nAdd the API.', 'Docs\nWrite docs.');

export function planProject(markdown: string, script: Script = {}, files: FileTree = {}) {
  const project = gitProject({ 'PLAN.md': markdown, ...files });
  project.script({ work: [builds], ...script });
  return project;
}

interface Start extends RunOptions {
  file?: string;
  name?: string;
  each?: { glob: string; prompt: string };
  from?: string;
  redo?: string;
  progress?: string;
  /** Interrupts the run at the first event that this holds for. */
  stopAt?: (event: RunEvent) => boolean | undefined;
}

export async function run(project: TempProject, start: Start = {}) {
  const { file, name, each, from, redo, progress, stopAt, ...options } = start;
  const events: RunEvent[] = [];
  const stop = new AbortController();
  const result = await runPlan({
    project: open(project),
    file,
    name,
    each,
    from,
    redo,
    progress,
    options: { retryDelay: 0, keepAwake: false, ...options },
    env: project.env,
    signal: stop.signal,
    onEvent(event) {
      events.push(event);
      if (stopAt?.(event)) stop.abort();
    },
  });
  const warnings = events.flatMap((event) => (event.type === 'warning' ? event.message : []));
  return { ...result, events, warnings: warnings.join('\n') };
}

export const after = (id: string) => (event: RunEvent) =>
  event.type === 'step.finished' && event.step === id;

/** The ids of the phases whose agents were called, in order. */
export function called(project: TempProject) {
  return project
    .calls('work')
    .map(({ step }) => step)
    .join(' ');
}

export function promptsOf(project: TempProject, id: string) {
  return project.calls('work').flatMap(({ step, prompt }) => (step === id ? prompt : []));
}

export function statuses(project: TempProject) {
  const { steps = [] } = readRunState(project.path(`${WORKSPACE}/events.jsonl`)) ?? {};
  return steps.map(({ status }) => status).join(' ');
}

/** The subjects of the run's commits, oldest first. */
export function commits(project: TempProject, branch = BRANCH) {
  return project
    .git('log', '--reverse', '--format=%s', `main..${branch}`)
    .split('\n')
    .filter(Boolean);
}

/** A shell command that waits until the journal has that many events that match. */
export function untilRecorded(pattern: string, count = 1) {
  return `until [ $(grep -c '${pattern}' "$CLAUDE_ITERATE_WORKSPACE/events.jsonl") -ge ${count} ]; do sleep 0.02; done`;
}

/** A shell command that waits until that phase has landed. */
export function untilLanded(id: string) {
  return `until git -C "$CLAUDE_ITERATE_PROJECT" log --format=%s ${BRANCH} | grep -q '^Phase ${id}:'; do sleep 0.05; done`;
}
