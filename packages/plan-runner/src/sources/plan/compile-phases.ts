import { join } from 'node:path';
import type { Phase, Plan } from '@ci/backlog';
import { idKey } from '@ci/backlog/internal';
import { listSome } from '@ci/schema';
import type { Agents, Step, StepPolicy } from '@ci/schema/internal';
import { nameOf, type StepState } from '@ci/status/internal';
import { invalidOption } from '../../model/invalid-option.js';
import type { Settings } from '../../model/settings.js';
import { basePolicy } from '../resolve-start.js';
import type { EarlierProgress } from './claudeloop.js';
import { newKey } from './phase-identity.js';

export interface PhaseStep extends Step {
  label: string;
  /** The phase's status as this start begins. */
  status: 'pending' | 'completed' | 'skipped';
  /** Why the phase is skipped, if it is. */
  skipReason?: string;
}

interface CompileInput {
  plan: Plan;
  /** The steps of the last start, and the one of them that matches each phase. */
  known: StepState[];
  matches: Map<Phase, StepState>;
  earlier?: EarlierProgress;
  from?: string;
  redo?: string;
  /** Whether the last start died while an agent ran, so that any new tick may be that agent's. */
  hasCrashed: boolean;
  /** The plan's path in the project, if it has one. */
  file?: string;
  settings: Settings;
  /** The agents of a phase that is to run, if it names its own. */
  agentsOf(this: void, phase: Phase): Agents | undefined;
  /** The user's own checks, which are for every phase. */
  checks: string[];
  stepsDir: string;
}

/** This many characters are about 25,000 tokens. */
const MAX_CONTEXT_LENGTH = 100_000;

const WORDS = { subject: 'phase', ends: 'phase', unit: 'attempt', Unit: 'Attempt' };

/** Turns a plan's phases into steps, each with its status as this start begins. Pure. */
export function compilePhases(input: CompileInput): PhaseStep[] {
  const { plan, known, matches, earlier, from, redo } = input;
  const first = from === undefined ? undefined : indexOfPhase(plan.phases, from, '--from');
  const redone = redo === undefined ? undefined : indexOfPhase(plan.phases, redo, '--redo');
  const taken = new Set(known.map(({ key }) => key));
  const { policy, briefing } = commonToPhases(input);

  return plan.phases.map((phase, index): PhaseStep => {
    const { id, label, title, digest, dependsOn, mark } = phase;
    const before = matches.get(phase);
    const imported = earlier?.phases.get(phase);
    const key = before?.key ?? newKey(phase, taken);

    const isAskedFor = index === redone || (first === undefined ? undefined : index >= first);
    const skip = skipOf(phase, before, isAskedFor, input.hasCrashed);
    const isDone = !isAskedFor && (before?.status === 'completed' || imported?.done);
    const flag = index === redone ? `--redo ${redo}` : `--from ${from}`;
    const skipReason = skip === 'from' ? 'passed over by --from' : mark?.reason;
    const agents = isDone || skip ? undefined : input.agentsOf(phase);
    return {
      id,
      key,
      label,
      title,
      digest,
      dependsOn,
      isMarkedDone: mark !== undefined,
      imported,
      skip,
      skipReason: skip && !isDone ? skipReason : undefined,
      status: isDone ? 'completed' : skip ? 'skipped' : 'pending',
      checks: [...new Set([...plan.checks, ...input.checks, ...phase.checks])],
      task: phase.text,
      policy: {
        ...policy,
        agents: agents ?? policy.agents,
        ownChecks: phase.checks.filter(
          (it) => !plan.checks.includes(it) && !input.checks.includes(it),
        ),
      },
      briefing,
      heading: nameOf(phase),
      redo: isAskedFor ? `${flag} asks for it again` : undefined,
      ...filesOfStep({ key, label }, input),
    };
  });
}

/**
 * Why a phase is skipped, if it is. The effect of `--from` and `--redo` lasts into later starts, so
 * that those carry on with the same phases.
 */
function skipOf(
  { mark }: Phase,
  before: StepState | undefined,
  isAskedFor: boolean | undefined,
  hasCrashed: boolean,
): Step['skip'] {
  if (isAskedFor) return undefined;
  // A mark is not trusted if an earlier start ran the phase in spite of it, or if the run or an
  // agent may have made it.
  const isDistrusted =
    before &&
    !before.skip &&
    (before.isMarkedDone ||
      before.landed ||
      (mark?.isImplied && (hasCrashed || before.attempts > 0)));
  if (mark && !isDistrusted) return 'marked';
  return isAskedFor === false || before?.skip === 'from' ? 'from' : undefined;
}

function indexOfPhase(phases: Phase[], given: string, flag: string): number {
  const wanted = [given.trim(), given.trim().replace(/^(phase|task|step)\s*/i, '')].map(idKey);
  const index = [
    phases.findIndex(({ id }) => id === given),
    phases.findIndex(
      ({ id, label }) => wanted.includes(idKey(id)) || wanted.includes(idKey(label)),
    ),
  ].find((it) => it >= 0);
  if (index !== undefined) return index;
  const ids = phases.map(({ id }) => id);
  throw invalidOption(
    `The plan has no phase '${given}'`,
    `Give ${flag} one of: ${listSome(ids, 30)}`,
  );
}

/** The policy and the prompt that a phase has unless it says otherwise. */
export function commonToPhases({
  plan,
  file,
  settings,
}: Pick<CompileInput, 'plan' | 'file' | 'settings'>): Pick<Step, 'policy' | 'briefing'> {
  const policy: StepPolicy = {
    ...basePolicy(settings),
    doneWhen: 'claim-or-proof',
    evidence: settings.evidence,
    maxAttempts: settings.maxAttempts,
    bookkeepingFiles: file === undefined ? [] : [file],
    waitsForBaseline: !settings.branch && !settings.skipPassing,
    skipsIfPassing: settings.skipPassing,
    words: { attempt: 'attempt', task: 'the phase' },
  };
  const view = {
    ...WORDS,
    planFile: file,
    context: plan.context.slice(0, MAX_CONTEXT_LENGTH),
    isContextCut: plan.context.length > MAX_CONTEXT_LENGTH,
    isParallel: settings.parallel > 1,
  };

  return { policy, briefing: { template: 'phase', view } };
}

export function filesOfStep(
  { key, label }: { key: string; label: string },
  { stepsDir, settings }: Pick<CompileInput, 'stepsDir' | 'settings'>,
): Pick<Step, 'folder' | 'statusFile' | 'todoFile' | 'workingDir' | 'verdictFile'> {
  const folder = join(stepsDir, key);
  return {
    folder,
    statusFile: join(folder, '.status.json'),
    todoFile: join(folder, 'TODO.md'),
    workingDir: join(folder, 'working'),
    verdictFile: {
      path: join(folder, settings.verification.reportFilename),
      title: `Verification of ${label}`,
    },
  };
}
