import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { makeFolder, statIfPresent } from '@ci/files';
import { type Config, IterateError, plural, type Verdict, type Work } from '@ci/schema';
import type { AgentRef, Step } from '@ci/schema/internal';
import { fold, Journal, type RunState, readRunState } from '@ci/status/internal';
import { workspaceFile, workspacePath } from '@ci/workspace/internal';
import { specOf } from '../engine/attempt-spec.js';
import { isUnavailable } from '../engine/failover.js';
import type { EventSink } from '../engine/recorder.js';
import { type Coordinator, StepRunner } from '../engine/run-step.js';
import { writeVerdict } from '../engine/verdict-file.js';
import type { AttemptSpec, Candidate } from '../model/attempt.js';
import { stateOf } from '../model/event-log.js';
import type { Host } from '../model/host.js';
import { invalidOption } from '../model/invalid-option.js';
import { describeFindings } from '../model/proof.js';
import { type GoalRequest } from '../sources/goal/resolve-goal.js';
import { type Judgement, noVerdict, reviewersOf } from './judgement.js';
import { resolveRun } from './prepare-run.js';
import { withRun } from './with-run.js';
import { withWorkspace } from './with-workspace.js';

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
  const goal = { ...(await resolveRun({ ...request, kind: 'goal', options })), env: request.env };
  const { settings, steps } = goal.compiled;
  const { depth = settings.verification.depth } = request;
  const reviewers = reviewersOf(settings, options);
  const [step] = steps.map((it) => ({
    ...it,
    policy: { ...it.policy, verify: true, evidence: 'off' },
  })) as [Step];
  // Nothing is committed, and what the review costs does not count towards the run's cap.
  const uncapped = {
    ...settings,
    maxCostUsd: undefined,
    freezesFailingTests: false,
    commit: { name: request.name },
    verification: { ...settings.verification, depth },
  };
  const compiled = { ...goal.compiled, steps: [step], settings: uncapped };
  return withWorkspace({ ...goal, compiled }, { workAgents: [], reviewers }, (job, agentOf) =>
    withRun(
      { job, agentOf, journal: inMemory(new Journal(journal).state), isVerifyOnly: true },
      request,
      async (parts) => {
        const { reportPath = step.verdictFile.path } = request;
        prepareToWrite(reportPath);
        const candidate = await proveAsItStands(parts, step, reviewers);
        const { results: checks, review } = stateOf(parts.recorder.state, step);
        const verdict = findProblems(candidate, parts.recorder.clean) ?? review?.answer;
        if (!verdict) throw noVerdict(candidate.review?.ending ?? { kind: 'interrupted' });
        writeVerdict({ ...step.verdictFile, path: reportPath }, verdict, checks);
        await job.workspace.updateMetadata({
          verification: {
            lastVerificationStatus: verdict.verdict,
            lastVerificationTime: new Date().toISOString(),
          },
        });
        return { ...verdict, checks, costUsd: candidate.review?.costUsd ?? 0, reportPath };
      },
    ),
  );
}

/** Throws if the report cannot be written, so that this is known before the review is paid for. */
function prepareToWrite(path: string): void {
  if (statIfPresent(path)?.isDirectory()) {
    throw invalidOption(`The report's path is a folder: ${path}`, 'Name a file in it.');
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
      ...specOf(job, recorder.state, step, { agent: reviewer }),
      attempt,
      merge: undefined,
      takesBaseline: false,
      checksOldTree: false,
      mayReturnMutants: false,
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
  { checks, violations, gateFindings = [], review }: Candidate,
  clean: (text: string) => string,
): Verdict | undefined {
  const issues = [
    ...checks.flatMap(({ passed, command, ended }) =>
      passed ? [] : `The check \`${command}\` failed (${ended}).`,
    ),
    ...violations.map(({ name, change }) => `The protected file ${name} was ${change}.`),
    ...gateFindings.map((it) => `It may not land, since ${describeFindings([it])}.`),
  ].map(clean);
  if (issues.length === 0) return undefined;
  const found = `The checks found ${plural(issues.length, 'problem')}`;
  const summary = review ? `${found} after the review.` : `${found}, so no reviewer was paid for.`;
  return { verdict: 'fail', summary, issues };
}
