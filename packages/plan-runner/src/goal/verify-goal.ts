import { accessSync, constants, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { statIfPresent } from '@ci/files/internal';
import { type Config, IterateError, plural, type Verdict } from '@ci/schema/internal';
import { fold, Journal, type RunState, readRunState } from '@ci/status/internal';
import { workspaceFile, workspacePath } from '@ci/workspace/internal';
import { INTERRUPTED } from '../engine/caps.js';
import { runChecks } from '../engine/checks.js';
import type { Host } from '../engine/job.js';
import type { EventSink } from '../engine/recorder.js';
import { review, writeReport } from '../engine/review.js';
import type { Run } from '../engine/run.js';
import type { TrackedStep } from '../engine/site.js';
import { withRun } from '../engine/with-run.js';
import { type Judgement, noVerdict } from './judgement.js';
import type { GoalRequest } from './resolve-goal.js';
import { withJob } from './run-goal.js';

/** Which goal to verify, and how closely. */
export interface VerifyRequest extends Omit<GoalRequest, 'prompt'> {
  depth?: Config['verification']['depth'];
  /** Absolute. By default the report goes into the workspace. */
  reportPath?: string;
}

/** Runs a goal's checks and its review now. It changes neither the run nor what the workspace remembers. */
export async function verifyGoal(request: VerifyRequest & Host): Promise<Judgement> {
  const journal = workspaceFile(workspacePath(request.project, request.name), 'journal');
  // Until a run has made its branch, the project's own files are all that there is to judge.
  const branch = readRunState(journal)?.begun ? undefined : false;
  return withJob(
    { ...request, options: { ...request.options, verify: undefined, branch } },
    async (goalJob) => {
      const { settings, guarded, steps } = goalJob;
      const verification = {
        ...settings.verification,
        depth: request.depth ?? settings.verification.depth,
      };
      const job = {
        ...goalJob,
        settings: { ...settings, verification, maxCostUsd: undefined },
        guarded: { ...guarded, save: () => Promise.resolve() },
      };
      const scratch = inMemory(new Journal(journal).state);

      return withRun({ job, journal: scratch, log: 'verify' }, request, async (run) => {
        if (request.reportPath) prepareToWrite(request.reportPath);
        await run.site.guard.agree();
        const step = (await run.site.visit?.(run, steps[0])) ?? INTERRUPTED;
        if ('outcome' in step)
          throw new IterateError('NO_VERDICT', step.reason, { hint: step.hint ?? '' });
        const verdict = await judge(run, step);
        const reportPath = writeReport(run, step, verdict, request.reportPath);
        await noteInMetadata(run, verdict);
        const { results, review } = run.stateOf(step);
        return { ...verdict, checks: results, costUsd: review?.costUsd ?? 0, reportPath };
      });
    },
  );
}

/** Finds out before the review is paid for, not after, that its report cannot be written. */
function prepareToWrite(path: string): void {
  if (statIfPresent(path)?.isDirectory()) {
    throw new IterateError('INVALID_OPTION', `The report's path is a folder: ${path}`, {
      hint: 'Name a file in it.',
    });
  }
  mkdirSync(dirname(path), { recursive: true });
  accessSync(dirname(path), constants.W_OK);
}

/** A journal that starts from the run's state, and writes nothing. */
function inMemory(state: RunState): EventSink {
  const sink: EventSink & { state: RunState } = {
    state,
    append(event) {
      sink.state = fold(sink.state, event);
    },
  };
  return sink;
}

async function judge(run: Run, step: TrackedStep): Promise<Verdict> {
  if (!(await runChecks(run, step))) throw noVerdict({ kind: 'interrupted' });
  const issues = [
    ...run
      .stateOf(step)
      .results.filter(({ passed }) => !passed)
      .map(({ command, ended }) => `The check \`${command}\` failed (${ended}).`),
    ...run.state.breaches
      .filter(({ kind }) => kind === 'file')
      .map(({ name, change }) => `The protected file ${name} was ${change} by a check.`),
  ];
  if (issues.length > 0) {
    return {
      verdict: 'fail',
      summary: `The checks found ${plural(issues.length, 'problem')}, so no reviewer was paid for.`,
      issues,
    };
  }
  await review(run, step);
  const { answer, ending = { kind: 'interrupted' } } = run.stateOf(step).review ?? {};
  if (!answer) throw noVerdict(ending);
  return answer;
}

/** Keeps up the fields in which the original claude-iterate recorded this. */
async function noteInMetadata({ workspace }: Run, { verdict }: Verdict): Promise<void> {
  const { verification } = await workspace.getMetadata();
  await workspace.updateMetadata({
    verification: {
      ...verification,
      verificationAttempts: (verification?.verificationAttempts ?? 0) + 1,
      lastVerificationStatus: verdict,
      lastVerificationTime: new Date().toISOString(),
    },
  });
}
