import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { makeFolder, statIfPresent } from '@ci/files';
import { type Config, IterateError, plural, type Verdict, type Work } from '@ci/schema';
import type { AgentRef, Step } from '@ci/schema/internal';
import { fold, Journal, type RunState, readRunState } from '@ci/status/internal';
import { type Workspace } from '@ci/workspace';
import { workspaceFile, workspacePath } from '@ci/workspace/internal';
import { specOf } from '../engine/attempt-spec.js';
import { isUnavailable } from '../engine/failover.js';
import type { EventSink } from '../engine/recorder.js';
import { type Coordinator, StepRunner } from '../engine/run-step.js';
import { writeVerdict } from '../engine/verdict-file.js';
import type { AttemptSpec, Candidate } from '../model/attempt.js';
import { stateOf } from '../model/event-log.js';
import type { Host } from '../model/job.js';
import { type GoalRequest, resolveGoal } from '../sources/goal/resolve-goal.js';
import { type Judgement, noVerdict, reviewersOf } from './judgement.js';
import { withGoal } from './run-goal.js';
import { withRun } from './with-run.js';

/** Which goal to verify, and how closely. */
export interface VerifyRequest extends Omit<GoalRequest, 'prompt'> {
  depth?: Config['verification']['depth'];
  /** An absolute path for the report. By default the report goes into the workspace. */
  reportPath?: string;
}

/** Runs a goal's checks and its review now. It changes neither the run nor what the workspace remembers. */
export async function verifyGoal(request: VerifyRequest & Host): Promise<Judgement> {
  const journal = workspaceFile(workspacePath(request.project, request.name), 'journal');
  // Until a run has made its branch, the project's own files are all that there is to judge.
  const branch = readRunState(journal)?.begun ? undefined : false;
  const options = { ...request.options, verify: undefined, branch };
  const goal = await resolveGoal({ ...request, options });
  const neededAgents = { workAgents: [], reviewers: reviewersOf(goal.settings, options) };
  // Nothing is committed, and what the review costs does not count towards the run's cap.
  const uncapped = {
    ...goal,
    settings: { ...goal.settings, maxCostUsd: undefined, commit: { name: request.name } },
  };
  return withGoal(
    { ...request, options, neededAgents },
    uncapped,
    async ({ job: goalJob, agentOf }, goalStep) => {
      const { settings, workspace } = goalJob;
      const depth = request.depth ?? settings.verification.depth;
      const step = { ...goalStep, policy: { ...goalStep.policy, verify: true } };
      const job = {
        ...goalJob,
        steps: [step],
        settings: { ...settings, verification: { ...settings.verification, depth } },
      };
      const scratch = inMemory(new Journal(journal).state);

      return withRun(
        { job, agentOf, journal: scratch, logName: 'verify', isTrial: true },
        request,
        async (parts) => {
          const { reportPath = step.verdictFile.path } = request;
          prepareToWrite(reportPath);
          const candidate = await proveAsItStands(parts, step, neededAgents.reviewers);
          const { results: checks, review } = stateOf(parts.recorder.state, step);
          const verdict = findProblems(candidate, parts.recorder.clean) ?? review?.answer;
          if (!verdict) throw noVerdict(candidate.review?.ending ?? { kind: 'interrupted' });
          writeVerdict({ ...step.verdictFile, path: reportPath }, verdict, checks);
          await noteInMetadata(workspace, verdict);
          return { ...verdict, checks, costUsd: candidate.review?.costUsd ?? 0, reportPath };
        },
      );
    },
  );
}

/** Throws if the report cannot be written, so that this is known before the review is paid for. */
function prepareToWrite(path: string): void {
  if (statIfPresent(path)?.isDirectory()) {
    throw new IterateError('INVALID_OPTION', `The report's path is a folder: ${path}`, {
      hint: 'Name a file in it.',
    });
  }
  makeFolder(dirname(path));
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

/** Runs the checks and the review of an attempt, as if an agent had just claimed that the work is done. */
async function proveAsItStands(
  parts: Coordinator,
  step: Step,
  reviewers: AgentRef[],
): Promise<Candidate> {
  const { job, recorder, integrator, executor, signal } = parts;
  const refusal = await integrator.openForChecks?.(step);
  if (refusal) throw new IterateError('NO_VERDICT', refusal.reason, { hint: refusal.hint ?? '' });
  const { work: last, attempts: attempt } = stateOf(recorder.state, step);
  const work: Work = {
    ending: { kind: 'finished' },
    claim: { complete: true },
    summary: last?.summary ?? '',
    costUsd: 0,
    denials: [],
    files: [],
    fileCount: 0,
    worked: false,
    checkpoint: '',
  };
  recorder.chooseChecks(step, step.checks);
  let candidate: Candidate | undefined;
  // A person is waiting, so if a reviewer is unavailable, the next one is tried at once.
  for (const reviewer of reviewers) {
    const { checks = [], review } = candidate ?? {};
    const spec: AttemptSpec = {
      ...specOf(job, recorder.state, step, reviewer),
      attempt,
      merge: undefined,
      takesBaseline: false,
      resume: { stage: 'proof', work, checks, review },
    };
    const chooseReviewer = async (): Promise<AgentRef | undefined> =>
      signal.aborted ? undefined : reviewer;
    const io = { ...new StepRunner(parts).ioFor(step), chooseReviewer };
    candidate = signal.aborted ? undefined : await executor.run(spec, io);
    if (!candidate?.review || !isUnavailable(candidate.review.ending)) break;
  }
  if (!candidate || candidate.isCutShort) throw noVerdict({ kind: 'interrupted' });
  return candidate;
}

function findProblems(
  { checks, violations, review }: Candidate,
  clean: (text: string) => string,
): Verdict | undefined {
  const issues = [
    ...checks.flatMap(({ passed, command, ended }) =>
      passed ? [] : `The check \`${command}\` failed (${ended}).`,
    ),
    ...violations.map(({ name, change }) => `The protected file ${name} was ${change}.`),
  ].map(clean);
  if (issues.length === 0) return undefined;
  const found = `The checks found ${plural(issues.length, 'problem')}`;
  const summary = review ? `${found} after the review.` : `${found}, so no reviewer was paid for.`;
  return { verdict: 'fail', summary, issues };
}

/** Updates the metadata fields in which the original claude-iterate recorded a verification. */
async function noteInMetadata(workspace: Workspace, { verdict }: Verdict): Promise<void> {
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
