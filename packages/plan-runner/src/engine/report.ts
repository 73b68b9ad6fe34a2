import type { AgentResult } from '@ci/agent';
import { oneLine } from '@ci/files/internal';
import { type Claim, clip, listSome, type Report } from '@ci/schema/internal';
import type { StatusReading } from '@ci/status';
import type { Step } from './job.js';
import type { Run } from './run.js';

const MOST_FILES = 200;
const MOST_OBSTACLES = 10;
const LONGEST_SUMMARY = 500;

/** The result of an agent whose runner died. */
export const ABANDONED: AgentResult = {
  ending: { kind: 'interrupted' },
  costUsd: null,
  text: '',
  denials: [],
};

/** What the runner saw for itself once the agent had ended. */
type Findings = StatusReading &
  Pick<Report, 'files' | 'secretFiles' | 'worked' | 'checkpoint' | 'problems'>;

/** Records how an attempt's agent ended. */
export function recordWork(run: Run, step: Step, result: AgentResult, findings: Findings): void {
  const { recorder } = run;
  const { claim, problem, files, worked, checkpoint, problems } = findings;
  const attempt = run.stateOf(step).attempts + 1;
  const brief = (text: string): string => clip(oneLine(recorder.clean(text)), LONGEST_SUMMARY);
  const denials = result.denials
    .slice(0, MOST_OBSTACLES)
    .map((it) => ({ ...it, call: brief(it.call) }));

  recorder.record({
    type: 'agent.finished',
    step: step.id,
    attempt,
    ending: result.ending,
    costUsd: result.costUsd,
    claim: claim && essentials(claim, brief),
    claimProblem: problem,
    summary: brief(claim?.summary ?? (result.ending.kind === 'finished' ? result.text : '')),
    denials,
    files: files.slice(0, MOST_FILES),
    fileCount: files.length,
    secretFiles: findings.secretFiles?.slice(0, MOST_FILES),
    worked,
    problems,
    checkpoint,
  });
  if (problem) recorder.warn(`The agent's status file does not count: ${problem}`, step);
  if (denials.length > 0)
    recorder.warn(
      `Denied: ${listSome(
        denials.map((it) => it.call),
        3,
      )}`,
      step,
    );
}

function essentials(
  { complete, progress, worked, blockers }: Claim,
  brief: (text: string) => string,
): Claim {
  return {
    complete,
    worked,
    progress: progress && { completed: progress.completed, total: progress.total },
    blockers: blockers?.slice(0, MOST_OBSTACLES).map(brief).filter(Boolean),
  };
}
