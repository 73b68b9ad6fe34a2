import type { RunEvent, RunOptions } from '@ci/schema';
import {
  type FileTree,
  hasBubblewrap,
  plainProject,
  type Script,
  type TempProject,
} from '@ci/testkit';
import { describe } from 'vitest';
import { stringify } from 'yaml';
import { runPipeline } from '../src/pipeline/index.js';
import { open } from './goal.js';

export type Isolation = 'bubblewrap' | 'copy';

const canConfine = hasBubblewrap();

/** Defines the same tests once for each kind of isolation. */
export function inEachIsolation(define: (isolation: Isolation) => void) {
  describe('with copies', () => {
    define('copy');
  });
  underBubblewrap(() => define('bubblewrap'));
}

export function underBubblewrap(define: () => void) {
  describe.skipIf(!canConfine)('under bubblewrap', () => {
    define();
  });
}

export const command = (id: string, source: string, more = {}) => ({
  id,
  exec: { type: 'command', source },
  ...more,
});
export const prompt = (id: string, more = {}) => ({
  id,
  exec: { type: 'prompt', source: `Do ${id}: {{ input }}` },
  ...more,
});
export const mounts = (...list: [source: string, target: string, mode?: string][]) => ({
  workspace: { mount: list.map(([source, target, mode]) => ({ source, target, mode })) },
});
export const gives = (path: string) => ({ output_artifacts: [{ name: 'result', path }] });
export const takes = (step: string) => ({
  dependencies: [step],
  memory: { inject_artifacts: [{ step, artifact: 'result', as: step }] },
});
export const contract = (fields: object) => ({ handover: { contract: fields } });

export function pipelineProject(steps: object[], files: FileTree = {}, script: Script = {}) {
  const project = plainProject({ 'flow.yaml': stringify({ steps }), ...files });
  project.env.MUZZLE_WORKSPACE_ROOT = project.path('../runs');
  project.script(script);
  return project;
}

interface Start extends RunOptions {
  input?: string;
  pipelineId?: string;
  fromStep?: string;
  root?: string;
  /** Interrupts the run at the first event that this holds for. */
  stopAt?: (event: RunEvent) => unknown;
}

export async function run(project: TempProject, start: Start = {}) {
  const { input, pipelineId, fromStep, root, stopAt, ...options } = start;
  const events: RunEvent[] = [];
  const stop = new AbortController();
  const result = await runPipeline({
    project: open(project),
    file: 'flow.yaml',
    input,
    pipelineId,
    fromStep,
    root,
    options: { retryDelay: 0, ...options },
    env: project.env,
    signal: stop.signal,
    onEvent(event) {
      events.push(event);
      if (stopAt?.(event) === true) stop.abort();
    },
  });
  const [source] = events.flatMap((it) =>
    it.type === 'run.started' && it.source.kind === 'pipeline' ? it.source : [],
  );
  return {
    ...result,
    events,
    id: source?.pipelineId ?? '',
    folder: source?.folder ?? '',
    isolation: source?.isolation,
    warnings: events.flatMap((it) => (it.type === 'warning' ? it.message : [])).join('\n'),
    /** The steps, as their attempts began. */
    attempted: events.flatMap((it) => (it.type === 'attempt.started' ? it.step : [])).join(' '),
  };
}
