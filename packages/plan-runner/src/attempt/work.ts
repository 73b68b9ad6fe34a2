import type { AgentResult } from '@ci/agent';
import { removePlaceholders } from '@ci/sandbox/internal';
import { type Caller, listSome, type Work } from '@ci/schema';
import { readStatusFile } from '@ci/status';
import type { AttemptSpec } from '../model/attempt.js';
import { refuseIfDiskIsFull } from '../model/disk-space.js';
import type { Findings } from '../model/place.js';
import { adviseOnLacking } from '../model/proof.js';
import { type Attempt, callAgent, callerOf } from './attempt.js';
import { describeWork } from './describe-work.js';
import { shelveScratchFiles } from './scratch-files.js';
import { type StepFilesReading, watchStepFiles } from './step-files.js';
import { listRunnable, workPrompt } from './work-prompt.js';

/**
 * Runs one fresh agent, or the step's command, and records what it did. Returns undefined if it was
 * stopped before it began.
 */
export async function doWork(attempt: Attempt): Promise<Work | undefined> {
  const { spec, io, place, tools } = attempt;
  const { step, settings, agent } = spec;
  const { sandbox } = tools;
  refuseIfDiskIsFull(place.root);
  const checkpoint = await place.beginWork(spec, io);
  if (checkpoint === undefined) return undefined;
  const readStepFiles = watchStepFiles(step, spec.past.progress);
  // Nothing is awaited between here and the event, so no note can arrive unseen.
  const notes = io.readNotes('agent');
  const since = Date.now();
  const caller = step.isCommand ? {} : callerOf(agent);
  io.emit({ type: 'attempt.started', step: step.id, attempt: spec.attempt, ...caller, checkpoint });

  const result = await (step.command === undefined
    ? callAgent(
        attempt,
        agent,
        {
          prompt: workPrompt(spec, place, notes, tools.agentOf(agent).abilities),
          access: {
            kind: 'edit',
            ...place.accessFor(listRunnable(spec)),
            rules: settings.allow,
            skipPermissions: settings.skipPermissions,
            sandbox: sandbox && { folders: sandbox.folders, hosts: sandbox.hosts },
          },
        },
        () => readStepFiles().claim !== undefined,
      )
    : runCommand(attempt, step.command));
  if (sandbox && result.ending.kind !== 'finished') removePlaceholders(place.root);
  const stepFiles = readStepFiles();
  shelveScratchFiles(spec, since);
  const findings = await place.endWork(spec, checkpoint).catch((error: unknown) => {
    if (result.ending.kind === 'finished') io.keepResult?.(result);
    refuseIfDiskIsFull(place.root, String(error));
    throw error;
  });
  const named = step.isCommand ? result : { ...result, ...callerOf(agent, result) };
  const work = await recordWork(attempt, named, findings, stepFiles);
  refuseIfDiskIsFull(place.root);
  return work;
}

/**
 * Closes an attempt whose runner died or failed. The agent's changes are kept. The attempt counts only if the
 * agent is known to have finished.
 */
export async function closeAbandonedWork(
  attempt: Attempt,
  {
    checkpoint,
    spending,
    caller,
    since,
    finishedWith,
  }: Extract<AttemptSpec['resume'], { stage: 'agent' }>,
): Promise<Work> {
  const { spec, place } = attempt;
  const hasFinished = finishedWith !== undefined;
  removePlaceholders(place.root);
  shelveScratchFiles(spec, since);
  const result: AgentResult & Caller = {
    ending: { kind: hasFinished ? 'finished' : 'interrupted' },
    ...caller,
    ...spending,
    text: finishedWith ?? '',
    denials: [],
  };
  return recordWork(attempt, result, await place.endWork(spec, checkpoint), {
    ...(hasFinished && readStatusFile(spec.step.statusFile)),
    madeProgress: false,
  });
}

async function runCommand(
  { spec, io, place }: Attempt,
  command: string,
): Promise<AgentResult & Pick<Work, 'output'>> {
  const { step, attempt, env } = spec;
  io.onActivity({ kind: 'tool', text: command });
  const { timeoutMs } = step.policy;
  const result = await place.run?.({ command, step: step.id, attempt, env, timeoutMs }, io.signal);
  const lines = result?.output.split('\n') ?? [];
  const base = { costUsd: 0, denials: [], text: lines.at(-1) ?? '' };
  if (!result) return { ...base, ending: { kind: 'interrupted' } };
  if (result.output) io.onActivity({ kind: 'text', text: result.output });
  if (result.passed) return { ...base, ending: { kind: 'finished' } };
  const tail = lines.slice(-10).join('\n');
  const message = tail ? `${result.ended}: ${tail}` : result.ended;
  return {
    ...base,
    output: result.output,
    ending: { kind: result.hasTimedOut ? 'timeout' : 'crash', message },
  };
}

async function recordWork(
  { spec, io, tools }: Attempt,
  result: AgentResult & Caller,
  { findHiddenWork, warnings = [], ...findings }: Findings,
  stepFiles: StepFilesReading,
): Promise<Work> {
  const { id: step, policy } = spec.step;

  // The redactor remembers each secret that it meets, so `show` can mask all of the status file.
  tools.clean(JSON.stringify(stepFiles.claim ?? ''));
  const hasChanges = findings.files.some((path) => !policy.bookkeepingFiles.includes(path));
  const hidden = hasChanges ? [] : ((await findHiddenWork?.()) ?? []);
  const worked =
    stepFiles.claim?.worked !== false &&
    (hasChanges || hidden.length > 0 || stepFiles.madeProgress);
  const files = [...findings.files, ...hidden];
  const lastWords = stepFiles.claim?.complete ? [] : [result.text];
  const obstacles = [
    ...lastWords,
    ...result.denials.map(({ call }) => call),
    ...(stepFiles.claim?.blockers ?? []),
  ];
  const lacks = tools.sandbox?.findLacking(obstacles.join('\n'));
  const seen = { ...findings, ...stepFiles, files, worked, lacks };
  const work = describeWork(result, seen, tools.clean);

  io.emit({ type: 'agent.finished', step, attempt: spec.attempt, ...work });
  const warn = (message: string): void => io.emit({ type: 'warning', step, message });
  for (const warning of warnings) warn(warning);
  if (lacks) warn(adviseOnLacking(lacks, 'The agent'));
  if (work.claimProblem) warn(`The agent's status file does not count: ${work.claimProblem}`);
  const calls = work.denials.map(({ call }) => call);
  const message = `Denied: ${listSome(calls, 3, work.denialCount)}`;
  if (calls.length > 0) io.emit({ type: 'warning', step, about: 'denials', message });
  return work;
}
