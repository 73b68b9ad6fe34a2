import { relative } from 'node:path';
import type { AgentResult } from '@ci/agent';
import { findArtifactProblem } from '@ci/sandbox/internal';
import type { Conclusion } from '@ci/schema/internal';
import { readStatusFile } from '@ci/status';
import { haltOf } from '../../engine/caps.js';
import { ABANDONED, recordWork } from '../../engine/report.js';
import type { Run } from '../../engine/run.js';
import { describeViolations, runTemplate } from './contracts.js';
import { savePatch } from './diff.js';
import type { StepInFolder } from './step-folder.js';
import { stepPrompt } from './step-prompt.js';

const NO_FINDINGS = { files: [], worked: false, checkpoint: '' };

/** Runs a step's agent or command in a clean folder, and records what it left there. */
export async function attempt(run: Run, step: StepInFolder): Promise<Conclusion | undefined> {
  const { recorder } = run;
  if (!(await prepare(run, step))) return haltOf(run.signal);
  const number = run.stateOf(step).attempts + 1;
  // Nothing is awaited from here to the call, so no note can slip in unseen.
  run.steering.look();
  const prompt = step.isCommand ? '' : stepPrompt(run, step);
  recorder.record({ type: 'attempt.started', step: step.id, attempt: number, checkpoint: '' });
  const result = await (step.isCommand
    ? execute(run, step, number)
    : callAgent(run, step, number, prompt));

  const { files: all, violations, undeliverable } = step.place.gather();
  const statusName = relative(step.root, step.statusFile);
  const files = all.filter((path) => path !== statusName);
  const problems = [
    ...describeViolations(violations),
    ...undeliverable
      .slice(0, 5)
      .map(
        (path) =>
          `${path} cannot be written back: a mount must stay in place, and names must be UTF-8`,
      ),
    ...step.definition.artifacts.flatMap(({ name, path }) => {
      const problem = findArtifactProblem(step.root, path);
      return problem ? `the artifact ${name} (${path}) ${problem}` : [];
    }),
  ];
  // No claim is asked for, but one may say what was done, or what stood in the way.
  const { claim } = findArtifactProblem(step.root, statusName)
    ? {}
    : readStatusFile(step.statusFile);
  savePatch(run, step, number, files);
  recordWork(run, step, result, {
    claim,
    files,
    problems,
    worked: files.length > 0,
    checkpoint: '',
  });
  await run.site.guard.inspect(step);
  return undefined;
}

/** Closes what an earlier start left open, unless that can be proven as it stands. */
export function takeUp(run: Run, step: StepInFolder): void {
  const { stage } = run.stateOf(step);
  if (stage === 'agent')
    recordWork(run, step, { ...ABANDONED, costUsd: step.isCommand ? 0 : null }, NO_FINDINGS);
  else if (stage && !step.place.recover())
    run.recorder.record({
      type: 'attempt.faulted',
      step: step.id,
      problem: 'its folder is gone',
      isBlameless: true,
    });
}

/** Gives false if the run was stopped meanwhile. */
async function prepare(run: Run, step: StepInFolder): Promise<boolean> {
  const { ending, fileCount } = run.stateOf(step).report ?? {};
  // A long outage would otherwise fill the disk with copies in which nothing happened.
  const keepsLast =
    fileCount !== 0 || (ending?.kind !== 'outage' && ending?.kind !== 'usage-limit');
  const began = performance.now();
  try {
    const kept = await step.place.prepare(run.signal, { keepsLast });
    const durationMs = Number((performance.now() - began).toFixed(2));
    run.recorder.record({
      type: 'folder.prepared',
      step: step.id,
      path: step.root,
      kept,
      durationMs,
    });
  } catch (error) {
    if (!run.signal.aborted) throw error;
  }
  step.wrapper = step.place.wrapper();
  return !run.signal.aborted;
}

function callAgent(
  run: Run,
  step: StepInFolder,
  number: number,
  prompt: string,
): Promise<AgentResult> {
  const { contract, persona } = step.definition;
  const { allow, skipPermissions } = run.settings;
  return run.callAgent(step, number, {
    prompt,
    access: {
      kind: 'edit',
      folders: [],
      commands: step.checks.slice(contract?.type === 'json_schema' ? 1 : 0),
      rules: allow,
      readOnlyFiles: [],
      skipPermissions,
      persona: persona && { allow: persona.allow, deny: persona.deny, hooks: persona.hooks },
    },
  });
}

async function execute(run: Run, step: StepInFolder, number: number): Promise<AgentResult> {
  const command = step.definition.exec.source;
  run.recorder.activity(step.id, 'tool', command);
  const result = await runTemplate(run, step, { command, attempt: number });
  const base = { costUsd: 0, denials: [], text: result?.output.split('\n').at(-1) ?? '' };
  if (!result) return { ...base, ending: { kind: 'interrupted' } };
  if (result.output) run.recorder.activity(step.id, 'text', result.output);
  if (result.passed) return { ...base, ending: { kind: 'finished' } };
  const tail = result.output.split('\n').slice(-10).join('\n');
  return {
    ...base,
    ending: { kind: 'crash', message: tail ? `${result.ended}: ${tail}` : result.ended },
  };
}
